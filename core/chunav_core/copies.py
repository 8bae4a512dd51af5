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
_SAMPLE = 6  # words
_SHUFFLES = 8


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1


def _words_of(token: str) -> tuple[str, ...]:
    if token.isalnum():
        return (fold(token),)
    return tuple(filter(None, map(fold, WORD.findall(prose(token)))))


_WORDS = Memo(_words_of, 150_000)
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
            sum(map(len, _words(tokens[: opening.rstrip().count(" ")]))) >= _FEWEST_OPENING_LETTERS
        ):
            own.append(_hash(f"{opening}…"))
        marks.append(own)
        telling.append(
            [_WORD_HASHES[w] for w in dict.fromkeys(words) if len(w) >= _SHORTEST_TELLING_WORD]
        )
    long = [n for n, hashes in enumerate(telling) if len(hashes) > _SAMPLE]
    for n, samples in zip(long, _samples([telling[n] for n in long]), strict=True):
        marks[n] += samples
    return marks


def _words(tokens: list[str]) -> list[str]:
    return [*chain.from_iterable(map(_WORDS.__getitem__, tokens))]


def _samples(texts: list[list[int]]) -> list[list[int]]:
    """Bottom-k MinHash: under each fixed shuffle of all words, a hash of a text's first few.

    It takes them in the text's own order, which copies keep and two reports of one event do not.
    """
    sizes = np.array([len(text) for text in texts], np.intp)
    starts = (sizes.cumsum() - sizes)[:, None]
    hashes = np.fromiter(chain.from_iterable(texts), np.uint64)
    numbers = np.repeat(np.arange(len(texts)), sizes)
    places = np.arange(len(hashes)) - starts[numbers, 0]
    # The text's number, the word's rank and its place in one integer, so that one sort does all.
    ranks = (hashes * _MULTIPLIERS >> 42).astype(np.int64)
    ranked = np.sort(numbers << 42 | ranks << 20 | places)
    chosen = hashes[starts + np.sort(ranked[:, starts + np.arange(_SAMPLE)] & (2**20 - 1))]
    samples: list[list[int]] = ((chosen * _MULTIPLIERS[:_SAMPLE, 0]).sum(axis=2) >> 1).T.tolist()
    return samples
