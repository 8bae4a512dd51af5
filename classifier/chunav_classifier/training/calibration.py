"""Fits the vote on held-out examples, so that a score means the same in each language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from chunav_classifier.heads import HEADS, WIDTH, Floats, Head, probabilities
from chunav_classifier.manifest import Seat
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.metrics import measure
from chunav_classifier.votes import ANY_LANGUAGE, Blend

_PULL = 8  # how hard a language's few numbers are held to those of all languages together
_FEWEST = 30  # rows of its second commonest class that a language needs for numbers of its own


@dataclass(frozen=True)
class Calibration:
    """`false_alarms` gives, by head and then by language, the share of negatives that score over
    one half. The other yes-or-no heads are cut where macro F1 is best. Rows of the sets in
    `weigh_only` help to weigh the members, but have no say in the cuts."""

    examples: Examples
    languages: Sequence[str]
    false_alarms: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    weigh_only: Sequence[str] = ()

    def blend(self, logits: Floats) -> Blend:
        """The soft vote of the members whose logits these are."""
        members, spoken = logits.shape[1], np.array(self.languages)
        names = [ANY_LANGUAGE, *sorted(set(self.languages))]
        weights, biases = np.ones((len(names), members, WIDTH)), np.zeros((len(names), WIDTH))
        for head in HEADS:
            classes = self.examples.classes(head)
            even = np.append(np.full(members, 1 / members), np.zeros(len(head.classes) or 1))
            common = self._fit(head, ANY_LANGUAGE, logits, classes >= 0, even)
            for n, name in enumerate(names):
                rows = (classes >= 0) & (spoken == name)
                enough = np.sort(np.bincount(classes[rows], minlength=2))[-2] >= _FEWEST
                numbers = self._fit(head, name, logits, rows, common) if enough else common
                weights[n, :, head.columns] = numbers[:members, None]
                biases[n, head.columns] = numbers[members:]
        own = [n for n in range(len(names)) if not n or (biases[n] != biases[0]).any()]
        return Blend(
            {names[n]: weights[n].round(4).tolist() for n in own},
            {names[n]: biases[n].round(4).tolist() for n in own},
        )

    def seat(self, name: str, logits: Floats) -> Seat:
        """One member's own calibration and F1, from its logits shaped (texts, columns)."""
        alone = self.blend(logits[:, None])
        scores = probabilities(alone(logits[:, None], self.languages))
        f1 = {result.head: round(result.f1, 4) for result in measure(self.examples, scores)}
        return Seat(name, alone, [f1.get(head.name, 0) for head in HEADS])

    def _fit(
        self, head: Head, language: str, logits: Floats, rows: NDArray[np.bool_], start: Floats
    ) -> Floats:
        """A weight for each member, then a bias for each of the head's columns."""
        given, truth = logits[rows][..., head.columns], self.examples.classes(head)[rows]
        # Macro F1 is best halfway between a choice's own class shares and even ones.
        offsets = self._base_rates[rows, head.columns] / (2 if head.classes else 1)
        numbers = _regress(given, truth, offsets, start)
        if head.classes:
            odds = np.einsum("tmc,m->tc", given, numbers[: given.shape[1]])
            numbers[given.shape[1] :] = _for_macro_f1(odds, truth, numbers[given.shape[1] :])
        cutting = ~np.isin(self.examples.sources[rows], self.weigh_only)
        if not head.classes and len(set(truth := truth[cutting])) == 2:
            odds = given[cutting, :, 0] @ numbers[:-1]
            if shares := self.false_alarms.get(head.name):
                share = shares.get(language, shares[ANY_LANGUAGE])
                numbers[-1] = -np.quantile(odds[truth == 0], 1 - share) - 1e-3
            else:
                numbers[-1] = -best_cut(odds, truth)
        return numbers

    @cached_property
    def _base_rates(self) -> Floats:
        return self.examples.base_rates()


def best_cut(scores: Floats, truth: NDArray[np.intp]) -> float:
    """The threshold with the best macro F1, midway between two scores."""
    values, positions = np.unique(scores, return_inverse=True)
    if len(values) == 1:
        return float(values[0]) + 1e-3
    missed, cleared = (np.bincount(positions, truth == n).cumsum()[:-1] for n in (1, 0))
    caught, alarms = (truth == 1).sum() - missed, (truth == 0).sum() - cleared
    f1 = sum(right / (2 * right + missed + alarms) for right in (caught, cleared))
    best = np.argmax(f1)
    return float(values[best : best + 2].mean())


def _for_macro_f1(odds: Floats, truth: NDArray[np.intp], start: Floats) -> Floats:
    """Biases near `start` with a better macro F1, smoothed. They help a class that seldom wins."""
    wanted = np.eye(len(start))[truth]
    present = wanted.any(axis=0)

    def cost(biases: Floats) -> float:
        picked = softmax(3 * (odds + np.where(present, biases, start)), axis=1)
        f1 = 2 * (picked * wanted).sum(axis=0) / (picked + wanted).sum(axis=0).clip(1e-9)
        return _PULL * np.square(biases - start).sum() - len(truth) * f1[present].mean()

    return minimize(cost, start).x if len(truth) else start


def _regress(logits: Floats, truth: NDArray[np.intp], offsets: Floats, start: Floats) -> Floats:
    """Logistic regression with weights above zero, kept near `start`."""
    members = logits.shape[1]

    def cost(numbers: Floats) -> float:
        odds = np.einsum("tmc,m->tc", logits, numbers[:members]) + numbers[members:] + offsets
        if odds.shape[1] == 1:
            odds = np.pad(odds, ((0, 0), (1, 0)))
        surprise = -log_softmax(odds, axis=1)[np.arange(len(truth)), truth].sum()
        return surprise + _PULL * np.square(numbers - start).sum()

    bounds = [(0.01, None)] * members + [(None, None)] * (len(start) - members)
    return minimize(cost, start, method="L-BFGS-B", bounds=bounds).x
