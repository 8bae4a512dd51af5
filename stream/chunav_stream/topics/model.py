"""A learnt topic model: enough to assign topics, and to go on learning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from chunav_core.terms import words_and_gaps
from chunav_stream.topics.inference import Floats, infer, term_weights
from chunav_stream.topics.vocabulary import Vocabulary

_TIE_BREAK = 0.01


class Identity(NamedTuple):
    id: int
    founding: dict[str, float]  # the counts of its top terms when it got the id


@dataclass(frozen=True)
class TopicModel:
    """With no arguments, a model that has learnt nothing. All its counts fade as posts arrive."""

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    counts: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # topic by term
    uses: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # posts with each term
    posts: float = 0
    identities: Sequence[Identity] = ()
    next_id: int = 1
    top_words: dict[int, list[str]] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self, enc_hook=_pack_array)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return msgspec.msgpack.decode(data, type=cls, dec_hook=_unpack_array)

    @cached_property
    def weights(self) -> Floats:
        return term_weights(self.counts, self.uses, self.vocabulary.scripts)

    def assign(self, texts: Sequence[str]) -> list[int | None]:
        """The topic that explains most of each text's terms; None if it has no known term."""
        if not self.identities:
            return [None] * len(texts)
        posts = self.vocabulary.matrix(map(words_and_gaps, texts))
        # Where the background explains a whole post, the company that its terms keep decides.
        leanings = posts @ (self.counts / (self.counts.sum(axis=0) + 1e-30)).T
        scores = infer(posts, self.weights)[0] + _TIE_BREAK * leanings
        found = zip(scores.argmax(axis=1).tolist(), scores.any(axis=1), strict=True)
        return [self.identities[best].id if known else None for best, known in found]


def _pack_array(array: Floats) -> tuple[tuple[int, ...], bytes]:
    return array.shape, array.astype("<f4").tobytes()


def _unpack_array(_: type, packed: Any) -> Floats:
    shape, data = packed
    return np.frombuffer(data, "<f4").reshape(shape)
