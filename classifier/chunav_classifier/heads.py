"""The five questions that every member answers, laid out as the columns of one array."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunav_core.verdict import SEVERITIES, TARGETS

Floats = NDArray[np.floating]


class Head(NamedTuple):
    """A yes-or-no question takes one column; a choice takes one for each of its classes."""

    name: str
    start: int
    classes: tuple[str, ...] = ()

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + (len(self.classes) or 1))


HATE = Head("hate", 0)
IDENTITY = Head("identity_hate", 1)
FAKE = Head("fake", 2)
TARGET = Head("target", 3, TARGETS)
SEVERITY = Head("severity", TARGET.columns.stop, SEVERITIES)
HEADS = (HATE, IDENTITY, FAKE, TARGET, SEVERITY)
WIDTH = SEVERITY.columns.stop


def probabilities(logits: Floats) -> Floats:
    """A sigmoid on each yes-or-no column and a softmax on each choice, along the last axis."""
    odds = np.exp(np.clip(logits.astype(np.float64), -50, 50))
    for head in HEADS:
        part = odds[..., head.columns]
        part /= part.sum(axis=-1, keepdims=True) if head.classes else 1 + part
    return odds


def decide(scores: Floats, head: Head) -> NDArray[np.intp]:
    """The class that probabilities pick: the likeliest of a choice, or 1 from one half up."""
    if head.classes:
        return scores[..., head.columns].argmax(axis=-1)
    return (scores[..., head.start] >= 0.5).astype(np.intp)
