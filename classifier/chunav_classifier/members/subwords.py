"""Texts as words, and words as hashed pieces, for a whole batch at once."""

import re
import zlib
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from chunav_classifier.romanise import skeleton

TOKEN = re.compile(r"[^ !-&(-/:-@\[-`{-~।]+|[!?\"]")
_MIX = np.uint32(2654435761)  # Knuth's multiplicative hash, whose high bits are the good ones


class Subwords:
    """The words of cleaned texts. A text without any counts as one empty word.

    `words` holds every word's position in `vocabulary`, and `starts` where each text begins in it.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = [TOKEN.findall(text) or [""] for text in texts]
        every = list(chain.from_iterable(tokens))
        positions = dict(zip(dict.fromkeys(every), count()))
        self.words = np.fromiter(map(positions.__getitem__, every), np.intp, len(every))
        self.starts = np.cumsum([0, *map(len, tokens)])
        self.vocabulary = list(positions)
        self._skeletons = skeleton(" ".join(positions)).split(" ")

    def presence(self) -> csr_array:
        """Texts by vocabulary: one where the text has the word, however often."""
        matrix = _ones(self.words, self.starts, len(self.vocabulary))
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix

    def pieces(self, bits: int) -> tuple[csr_array, csr_array]:
        """Vocabulary by buckets: each word and its n-grams, as spelled and as a skeleton."""
        spelled = _ngrams(self.vocabulary, range(2, 6), bits, salt=1)
        return spelled, _ngrams(self._skeletons, range(3, 5), bits, salt=2)

    def pairs(self, bits: int) -> csr_array:
        """Texts by buckets: each word's skeleton together with the one before it."""
        hashes = _hashes(self._skeletons, salt=3)[self.words]
        before = np.roll(hashes, 1)
        before[self.starts[:-1]] = 0
        return _ones((before * _MIX + hashes) * _MIX >> (32 - bits), self.starts, 1 << bits)


def _ngrams(words: Sequence[str], sizes: range, bits: int, salt: int) -> csr_array:
    lengths = np.array([len(word) + 2 for word in words])
    codes = np.frombuffer(f"<{'><'.join(words)}>".encode("utf-32-le"), np.uint32)
    ends = lengths.cumsum()
    room = np.repeat(ends, lengths) - np.arange(len(codes))
    hashes = np.zeros((len(codes), len(sizes) + 1), np.uint32)
    kept = np.zeros(hashes.shape, bool)
    hashes[ends - 1, -1], kept[ends - 1, -1] = _hashes(words, salt) * _MIX, True
    rolling = np.full(len(codes), salt, np.uint32)
    for size in range(1, sizes.stop):
        rolling = (rolling ^ (rolling >> 15) ^ np.roll(codes, 1 - size)) * _MIX
        if size in sizes:
            hashes[:, size - sizes.start], kept[:, size - sizes.start] = rolling, room >= size
    counts = 1 + sum(np.maximum(lengths - size + 1, 0) for size in sizes)
    return _ones(hashes[kept] >> (32 - bits), np.append(0, np.cumsum(counts)), 1 << bits)


def _hashes(words: Sequence[str], salt: int) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(word.encode(), salt) for word in words], np.uint32)


def _ones(columns: NDArray[np.integer], starts: NDArray[np.integer], width: int) -> csr_array:
    parts = np.ones(len(columns), np.float32), columns.astype(np.int32), starts.astype(np.int32)
    return csr_array(parts, shape=(len(starts) - 1, width))
