"""Fits the vote on held-out examples, so that a score means the same in each language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from chunav_classifier.heads import HEADS, WIDTH, Floats, Head, probabilities
from chunav_classifier.manifest import Seat
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.metrics import measure
from chunav_classifier.votes import ANY_LANGUAGE, Blend

_PULL = 8  # how hard a language's few numbers are held to those of all languages together
_FEWEST = 30  # rows of its second commonest class that a language needs for numbers of its own


@dataclass(frozen=True)
class Calibration:
    """`false_alarms` gives, by head, the share of negatives that score over one half in each
    language. The other yes-or-no heads are cut where macro F1 is best."""

    examples: Examples
    languages: Sequence[str]
    false_alarms: Mapping[str, float] = field(default_factory=dict)

    def blend(self, logits: Floats) -> Blend:
        """The soft vote of the members whose logits these are."""
        members, spoken = logits.shape[1], np.array(self.languages)
        names = [ANY_LANGUAGE, *sorted(set(self.languages))]
        weights, biases = np.ones((len(names), members, WIDTH)), np.zeros((len(names), WIDTH))
        base_rates = self.examples.base_rates()
        for head in HEADS:
            classes = self.examples.classes(head)
            start = np.append(np.full(members, 1 / members), np.zeros(len(head.classes) or 1))
            for n, name in enumerate(names):
                rows = (classes >= 0) & ((spoken == name) | (name == ANY_LANGUAGE))
                if n and np.sort(np.bincount(classes[rows], minlength=2))[-2] < _FEWEST:
                    weights[n, :, head.columns] = weights[0, :, head.columns]
                    biases[n, head.columns] = biases[0, head.columns]
                    continue
                given, truth = logits[rows][..., head.columns], classes[rows]
                # Macro F1 is best halfway between a choice's own class shares and even ones.
                offsets = base_rates[rows, head.columns] / (2 if head.classes else 1)
                fitted = _regress(given, truth, offsets, start)
                start = start if n else fitted
                weights[n, :, head.columns] = fitted[:members, None]
                biases[n, head.columns] = fitted[members:]
                if not head.classes and len(set(truth)) == 2:
                    biases[n, head.start] = -self._cut(
                        head, given[..., 0] @ fitted[:members], truth
                    )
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

    def _cut(self, head: Head, odds: Floats, truth: np.ndarray) -> float:
        if head.name in self.false_alarms:
            return float(np.quantile(odds[truth == 0], 1 - self.false_alarms[head.name])) + 1e-3
        return best_cut(odds, truth)


def best_cut(scores: Floats, truth: np.ndarray) -> float:
    """The threshold with the best macro F1, midway between two scores."""
    values, positions = np.unique(scores, return_inverse=True)
    if len(values) == 1:
        return float(values[0]) + 1e-3
    missed, cleared = (np.bincount(positions, truth == n).cumsum()[:-1] for n in (1, 0))
    caught, alarms = (truth == 1).sum() - missed, (truth == 0).sum() - cleared
    f1 = sum(right / (2 * right + missed + alarms) for right in (caught, cleared))
    best = np.argmax(f1)
    return float(values[best : best + 2].mean())


def _regress(logits: Floats, truth: np.ndarray, offsets: Floats, start: Floats) -> Floats:
    """A weight above zero for each member, then a bias for each column, kept near `start`."""
    members = logits.shape[1]

    def cost(numbers: Floats) -> float:
        odds = np.einsum("tmc,m->tc", logits, numbers[:members]) + numbers[members:] + offsets
        if odds.shape[1] == 1:
            odds = np.pad(odds, ((0, 0), (1, 0)))
        surprise = -log_softmax(odds, axis=1)[np.arange(len(truth)), truth].sum()
        return surprise + _PULL * np.square(numbers - start).sum()

    bounds = [(0.01, None)] * members + [(None, None)] * (len(start) - members)
    return minimize(cost, start, method="L-BFGS-B", bounds=bounds).x
