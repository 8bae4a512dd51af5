"""A linear model over hashed words, word pairs and character n-grams. Needs no torch."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from chunav_classifier.heads import Floats
from chunav_classifier.members import Tensors, save_member
from chunav_classifier.members.subwords import Subwords


class Features:
    """The bucket counts of texts, kept as factors so that each distinct word is hashed once."""

    def __init__(self, texts: Sequence[str], bits: int) -> None:
        subwords = Subwords(texts)
        self._words = subwords.presence()
        self._spelled, self._skeletons = subwords.pieces(bits)
        self._pairs = subwords.pairs(bits)

    def times(self, by_bucket: Floats) -> Floats:
        by_word = self._spelled @ by_bucket + self._skeletons @ by_bucket
        return self._words @ by_word + self._pairs @ by_bucket

    def transposed_times(self, by_text: Floats) -> Floats:
        by_word = self._words.T @ by_text
        return self._spelled.T @ by_word + self._skeletons.T @ by_word + self._pairs.T @ by_text

    def counts(self) -> csr_array:
        return self._words @ (self._spelled + self._skeletons) + self._pairs


@lru_cache(maxsize=1)
def _shared_features(texts: tuple[str, ...], bits: int) -> Features:
    """A model's n-gram members are asked about the same texts in turn."""
    return Features(texts, bits)


def length(summed_rarity: Floats) -> Floats:
    """A text's TF-IDF length, padded so that a word or two cannot give an extreme score."""
    return np.sqrt(summed_rarity.astype(np.float64) + 200)


class Ngrams:
    """Weights are small whole numbers, so their sums are exact in whatever order they are taken."""

    def __init__(self, weights: Floats, rarity: Floats, scale: Floats, bias: Floats) -> None:
        self._table = np.column_stack([weights, rarity]).astype(np.float32)
        self._bits = len(weights).bit_length() - 1
        self._scale, self._bias = scale, bias

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        return cls(**tensors)

    @staticmethod
    def save(path: Path, weights: Floats, rarity: Floats, bias: Floats) -> None:
        """Logits are `counts @ weights / length(counts @ rarity) + bias`."""
        scale = np.abs(weights).max(axis=0).clip(1e-9) / 127
        whole = {"weights": weights / scale, "rarity": rarity}
        tensors = {
            name: values.round().astype(np.int8, order="C") for name, values in whole.items()
        }
        save_member(path, "ngrams", {**tensors, "scale": scale, "bias": bias})

    def logits(self, texts: Sequence[str]) -> Floats:
        sums = _shared_features(tuple(texts), self._bits).times(self._table)
        return sums[:, :-1] * self._scale / length(sums[:, -1:]) + self._bias
