"""Labelled texts, as every trainer takes them."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chunav_classifier.cleaning import clean
from chunav_classifier.heads import HEADS, WIDTH, Floats, Head

Labels = dict[str, float | str | None]
"""By head: a probability for a yes-or-no head, a class for a choice, None where unknown."""


@dataclass(frozen=True)
class Examples:
    """Texts with one row of `labels` each (NaN where unknown) and the set that each came from."""

    texts: list[str]
    labels: Floats
    sources: NDArray[np.str_]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, Labels]], source: str) -> Self:
        pairs = list(rows)
        labels = np.full((len(pairs), WIDTH), np.nan, np.float32)
        for row, (_, given) in zip(labels, pairs, strict=True):
            for head in HEADS:
                if (value := given.get(head.name)) is not None:
                    row[head.columns] = [value == name for name in head.classes] or value
        return cls([text for text, _ in pairs], labels, np.full(len(pairs), source))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            [text for part in parts for text in part.texts],
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.sources for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: ArrayLike) -> Self:
        """The rows that a mask or a list of positions picks."""
        chosen = np.arange(len(self))[np.asarray(rows)]
        return type(self)(
            [self.texts[i] for i in chosen], self.labels[chosen], self.sources[chosen]
        )

    def at_most(self, rows: int) -> Self:
        """Always the same random rows."""
        return self.take(np.random.default_rng(0).permutation(len(self))[:rows])

    def only(self, *heads: Head) -> Self:
        """The same rows, with the labels of every other head unknown."""
        labels = np.full_like(self.labels, np.nan)
        for head in heads:
            labels[:, head.columns] = self.labels[:, head.columns]
        return replace(self, labels=labels)

    def known(self, head: Head) -> NDArray[np.bool_]:
        return ~np.isnan(self.labels[:, head.start])

    def classes(self, head: Head) -> NDArray[np.intp]:
        """Each row's class (0 or 1 for a yes-or-no head), or -1 where unknown."""
        labels = self.labels[:, head.columns]
        classes = labels.argmax(axis=1) if head.classes else labels[:, 0] > 0.5
        return np.where(self.known(head), classes, -1)

    def heads(self) -> list[Head]:
        """The heads that these rows can teach, having two classes or more."""
        return [head for head in HEADS if len(set(self.classes(head)) - {-1}) > 1]

    def without(self, texts: Iterable[str]) -> Self:
        barred = set(texts)
        return self.take(np.array([text not in barred for text in self.texts], bool))

    def base_rates(self) -> Floats:
        """Each row's logits from its set's class shares alone.

        Trainers add them to a member's logits, so that the member learns what sets posts apart
        within a set, and not that one set, and so one language, holds more hate than another.
        """
        logits = np.zeros_like(self.labels)
        for source in np.unique(self.sources):
            for head in HEADS:
                rows = (self.sources == source) & self.known(head)
                shares = self.labels[rows, head.columns].mean(axis=0) if rows.any() else np.zeros(1)
                if head.classes:
                    logits[rows, head.columns] = np.log(shares + 0.02)
                elif 0 < shares[0] < 1:  # a set of one class is there to move the scores
                    logits[rows, head.columns] = np.log(shares / (1 - shares))
        return logits

    def digest(self) -> str:
        content = "\n".join(self.texts).encode() + self.labels.tobytes()
        return hashlib.sha256(content).hexdigest()

    def cleaned(self) -> Self:
        return replace(self, texts=[clean(text) for text in self.texts])
