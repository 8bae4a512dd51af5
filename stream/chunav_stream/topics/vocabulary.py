"""The terms that the model knows: words, glossary subjects and two-word phrases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from chunav_core.terms import SUBJECTS

MAX_TERMS = 10_000
_PHRASE_POSTS = 5
_PHRASE_SHARE = 0.5  # of the uses of its commoner word

Words = Sequence[str]
"""A post as `words_and_gaps` gives it."""


@dataclass(frozen=True)
class Vocabulary:
    keys: list[str] = field(default_factory=list)  # a phrase's two keys are joined by "_"
    spellings: list[str] = field(default_factory=list)  # how posts last wrote each most often

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.keys)}

    @cached_property
    def scripts(self) -> NDArray[np.intp]:
        """Terms share a number if they share a script. Glossary subjects have one of their own."""
        blocks = [-1 if key[0] == "=" else ord(key[0]) // 128 for key in self.keys]
        return np.unique(blocks, return_inverse=True)[1]

    @cached_property
    def _phrases(self) -> set[tuple[str, ...]]:
        return {tuple(key.split("_")) for key in self.keys if "_" in key}

    def spell(self, post: Words) -> list[str]:
        """The post's known terms, as top words show them."""
        found = map(self.positions.get, _join(_keys(post), self._phrases))
        return [self.spellings[position] for position in found if position is not None]

    def matrix(self, posts: Iterable[Words]) -> csr_array:
        """Post by term: 1 if the post has the term, however often."""
        find, phrases = self.positions.get, self._phrases
        rows = [{*map(find, _join(_keys(post), phrases))} - {None} for post in posts]
        columns = np.fromiter(chain.from_iterable(rows), np.int32)
        starts = np.cumsum([0, *map(len, rows)])
        ones = np.ones(len(columns), np.float32)
        return csr_array((ones, columns, starts), shape=(len(rows), len(self.keys)))

    def admitting(self, posts: Sequence[Words], uses: NDArray[np.float32]) -> "Vocabulary":
        """With the terms that two of these posts share, in place of the least used if full."""
        keyed = [_keys(post) for post in posts]
        phrases = self._phrases | _find_phrases(keyed)
        seen = Counter(chain.from_iterable(dict.fromkeys(_join(k, phrases)) for k in keyed))
        fresh = sorted((k for k, n in seen.items() if k and n > 1), key=lambda k: (-seen[k], k))
        old = [self.keys[position] for position in np.argsort(uses, kind="stable")[::-1]]
        keys = list(dict.fromkeys(fresh + old))[:MAX_TERMS]

        written = Counter(chain.from_iterable(posts)).most_common()
        usual = {SUBJECTS[word]: word for word, _ in reversed(written)}
        before = dict(zip(self.keys, self.spellings, strict=True))
        now = {key: "_".join(usual[part] for part in key.split("_")) for key in fresh}
        return Vocabulary(keys, [now.get(key) or before[key] for key in keys])

    def carry(self, counts: NDArray[np.float32], old: "Vocabulary") -> NDArray[np.float32]:
        """Counts whose last axis follows `old`, laid out for this vocabulary."""
        sources = [old.positions.get(key, -1) for key in self.keys]
        return np.insert(counts, len(old.keys), 0, axis=-1)[..., sources]


def _keys(post: Words) -> list[str]:
    return list(map(SUBJECTS.__getitem__, post))


def _find_phrases(posts: Sequence[list[str]]) -> set[tuple[str, ...]]:
    """Pairs of words that are side by side more often than not."""
    words = Counter(chain.from_iterable(posts))
    pairs = Counter(chain.from_iterable(set(pairwise(post)) for post in posts))
    return {
        pair
        for pair, count in pairs.items()
        if count >= _PHRASE_POSTS
        and pair[0] != pair[1]
        and all(word and count > _PHRASE_SHARE * words[word] for word in pair)
    }


def _join(keys: list[str], phrases: set[tuple[str, ...]]) -> list[str]:
    if phrases.isdisjoint(pairwise(keys)):
        return keys
    joined = keys[:1]
    for key in keys[1:]:
        if (joined[-1], key) in phrases:
            joined[-1] += f"_{key}"
        else:
            joined.append(key)
    return joined
