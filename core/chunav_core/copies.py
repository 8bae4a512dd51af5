"""Marks by which copies of a message find each other.

Texts that share a mark are copies, with no further comparison, so the groups are the same in
whatever order the texts come. Stored marks depend on every constant here.
"""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain

import numpy as np

from chunav_core.memo import Memo
from chunav_core.reposts import without_credit
from chunav_core.spelling import fold
from chunav_core.text import WORD, normalise, prose

_FEWEST_WORDS = 3  # with fewer, the message is in the links, hashtags or emoji
_OPENING = 100  # characters; a repost cut at 140 keeps at least these
_FEWEST_OPENING_LETTERS = 50
_SHORTEST_TELLING_WORD = 4  # letters; shorter ones are mostly grammar
_SAMPLE = 7  # words
_SHUFFLES = 8


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1


def _words_of(token: str) -> tuple[str, ...]:
    if token.isalnum():
        return (fold(token),)
    return tuple(filter(None, map(fold, WORD.findall(prose(token)))))


_WORDS = Memo(_words_of, 100_000)
_WORD_HASHES = Memo(_hash, 100_000)
_MULTIPLIERS = np.array([[_hash(str(n)) | 1] for n in range(_SHUFFLES)], np.uint64)


def marks_of(texts: Sequence[str]) -> list[list[int]]:
    """Each text's marks, of 63 bits. The first stands for all its words, in order."""
    marks, telling = [], []
    for text in texts:
        tokens = without_credit(normalise(text)).split()
        words, text = _words(tokens), " ".join(tokens)
        own = [_hash(" ".join(words) if len(words) >= _FEWEST_WORDS else text.casefold())]
        opening = text[:_OPENING]
        if len(text) > _OPENING and (
            sum(map(len, _words(opening.split()[:-1]))) >= _FEWEST_OPENING_LETTERS
        ):
            own.append(_hash(f"{opening}…"))
        marks.append(own)
        telling.append({_WORD_HASHES[w] for w in words if len(w) >= _SHORTEST_TELLING_WORD})
    long = [n for n, hashes in enumerate(telling) if len(hashes) > _SAMPLE]
    for n, samples in zip(long, _samples([telling[n] for n in long]), strict=True):
        marks[n] += samples
    return marks


def _words(tokens: list[str]) -> list[str]:
    return [*chain.from_iterable(map(_WORDS.__getitem__, tokens))]


def _samples(texts: list[set[int]]) -> list[list[int]]:
    """Bottom-k MinHash: under each fixed shuffle of all words, a hash of a text's first few."""
    sizes = np.array([len(text) for text in texts], np.intp)
    hashes = np.fromiter(chain.from_iterable(texts), np.uint64)
    # With the text's number in the top 24 bits, one sort orders the words within each text.
    numbers = np.repeat(np.arange(len(texts), dtype=np.uint64), sizes)
    ranked = np.sort(numbers << 40 | (hashes * _MULTIPLIERS) >> 24)
    firsts = (sizes.cumsum() - sizes)[:, None] + np.arange(_SAMPLE)
    chosen = (ranked[:, firsts] & (2**40 - 1)) * _MULTIPLIERS[:, :, None]
    samples: list[list[int]] = ((chosen ^ chosen >> 32).sum(axis=2) >> 1).T.tolist()
    return samples
