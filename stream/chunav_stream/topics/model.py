"""A learnt topic model: enough to assign topics, and to go on learning."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chunav_stream.topics.terms import terms

WORD_PRIOR = 0.01
TOP_WORDS = 20


@dataclass(frozen=True)
class TopicModel:
    vocabulary: NDArray[np.str_]
    frequencies: NDArray[np.float32]  # posts with each word, fading with every update
    counts: NDArray[np.float32]  # topic by word: LDA's sufficient statistics
    ids: NDArray[np.int64]
    founding_words: NDArray[np.str_]  # each topic's top words when it got its id

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **{f.name: getattr(self, f.name) for f in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.vocabulary.tolist())}

    def top_words(self) -> dict[int, list[str]]:
        return dict(
            zip(self.ids.tolist(), top_words(self.counts, self.vocabulary).tolist(), strict=True)
        )

    def assign(self, texts: Sequence[str]) -> list[int | None]:
        """The topic that explains most of each text's words; None if it has no known word."""
        known = [[self.positions[t] for t in terms(text) if t in self.positions] for text in texts]
        lengths = np.array([len(words) for words in known if words])
        if not len(lengths):
            return [None] * len(texts)
        weights = self.counts + WORD_PRIOR
        likelihood = (weights / weights.sum(axis=1, keepdims=True)).T
        by_word = likelihood[[word for words in known for word in words]]
        shares = np.ones((len(lengths), len(self.ids)), np.float32)
        # Expectation-maximisation on all posts at once; gensim loops over them in Python.
        for _ in range(8):
            blame = by_word * np.repeat(shares, lengths, axis=0)
            blame /= blame.sum(axis=1, keepdims=True)
            shares = np.add.reduceat(blame, lengths.cumsum() - lengths)
        best = iter(self.ids[shares.argmax(axis=1)].tolist())
        return [next(best) if words else None for words in known]


def top_words(counts: NDArray[np.float32], vocabulary: NDArray[np.str_]) -> NDArray[np.str_]:
    return vocabulary[np.argsort(-counts, axis=1, kind="stable")[:, :TOP_WORDS]]
