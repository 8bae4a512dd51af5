"""The decision-tree baseline, kept as arrays so that loading it runs no code."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from chunav_classifier.heads import HEADS, WIDTH, Floats
from chunav_classifier.members import Tensors
from chunav_classifier.members.ngrams import Features


class Trees:
    """A tree over bucket counts for each head, laid out as in scikit-learn: -1 is no child."""

    def __init__(self, tensors: Tensors, bits: int) -> None:
        self._tensors, self._bits = tensors, bits

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        return cls(tensors, **settings)

    def logits(self, texts: Sequence[str]) -> Floats:
        counts = Features(texts, self._bits).counts()
        logits = np.zeros((len(texts), WIDTH))
        for head in HEADS:
            if f"{head.name}.left" not in self._tensors:
                continue
            left, right, bucket, threshold, leaves = (
                self._tensors[f"{head.name}.{part}"]
                for part in ("left", "right", "bucket", "threshold", "logits")
            )
            nodes = np.zeros(len(texts), np.intp)
            while len(rows := np.flatnonzero(left[nodes] >= 0)):
                at = nodes[rows]
                nodes[rows] = np.where(
                    counts[rows, bucket[at]] <= threshold[at], left[at], right[at]
                )
            logits[:, head.columns] = leaves[nodes]
        return logits
