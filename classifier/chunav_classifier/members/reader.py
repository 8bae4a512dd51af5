"""A small BiLSTM, which reads the word order that n-grams miss. Needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from chunav_classifier.heads import Floats
from chunav_classifier.members import Tensors
from chunav_classifier.members.subwords import Subwords

_POOLS = ThreadpoolController()


def on_grid(values: Floats) -> Floats:
    """Multiples of 1/256. Their products add up exactly, in any order, while under 256."""
    return np.rint(values * 256) / 256


def spelling(words: Subwords, bits: int) -> tuple[csr_array, Floats]:
    """The buckets whose vectors add up to each word's, and what to divide that sum by."""
    spelled, skeletons = words.pieces(bits)
    pieces = spelled + skeletons
    return pieces, np.sqrt(pieces.sum(axis=1))[:, None]


@dataclass(frozen=True)
class Reader:
    """`table` holds whole numbers of `step`, and the matrices are `on_grid`, so that other texts
    cannot move a sum's rounding. The LSTM's arrays are by direction, with torch's gates."""

    table: Floats
    step: Floats
    from_word: Floats
    from_state: Floats
    gate_bias: Floats
    head: Floats
    head_bias: Floats

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        return cls(**{name: values.astype(np.float32) for name, values in tensors.items()})

    def logits(self, texts: Sequence[str]) -> Floats:
        words = Subwords(texts)
        pieces, sizes = spelling(words, len(self.table).bit_length() - 1)
        vectors = on_grid(pieces @ self.table * self.step / sizes)
        with _POOLS.limit(limits=1):  # between small products, BLAS's threads spin on other cores
            peaks = self._peaks(words, vectors @ self.from_word + self.gate_bias)
            return np.hstack(list(peaks)) @ self.head + self.head_bias

    def _peaks(self, words: Subwords, by_word: Floats) -> Floats:
        """Each unit's highest state, shaped (directions, texts, units)."""
        lengths = np.diff(words.starts)
        order = np.argsort(-lengths)  # so that the texts still being read come first
        positions = np.stack([words.starts[order], words.starts[order + 1] - 1])
        state: Floats = np.zeros((2, len(order), self.from_state.shape[1]), np.float32)
        cell, peaks = state, state - 1
        # A sigmoid is (1 + tanh(x / 2)) / 2, so one quick call serves all four gates.
        halving = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), state.shape[2])
        for read in range(lengths.max()):
            going = slice(np.count_nonzero(lengths > read))
            gates = by_word[[[0], [1]], words.words[positions[:, going]]]
            gates += state[:, going] @ self.from_state
            gates *= halving
            np.tanh(gates, out=gates)
            take, keep, new, show = np.moveaxis(gates.reshape(2, going.stop, 4, -1), 2, 0)
            cell = ((1 + keep) * cell[:, going] + (1 + take) * new) / 2
            state = on_grid((1 + show) * np.tanh(cell) / 2)
            np.maximum(peaks[:, going], state, out=peaks[:, going])
            positions += [[1], [-1]]
        return peaks[:, np.argsort(order)]
