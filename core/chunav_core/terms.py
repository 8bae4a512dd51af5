"""The words of a post that can tell its subject."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain

import regex

from chunav_core.identities import replace_identifiers, tokens
from chunav_core.memo import Memo
from chunav_core.text import HASHTAG, normalise, unlinked

GAP = ""
"""Stands where something was left out, so that a phrase cannot reach across it."""

_PIECE = regex.compile(r"\w+(?:['’]\p{Latin}{1,2}\b)?|[^\w\s]+")
_TERM = regex.compile(r"(\p{Latin}{3,30}|(?=\p{L})[^\W\d_\p{Latin}]{2,40})(?:['’]s)?")
_SHORTEST_STEM = 3
_CACHED = 150_000


def words_and_gaps(text: str) -> list[str]:
    """Vowel signs are kept. Links, mentions and hashtags are not, as in the CHUNAV paper."""
    return list(chain.from_iterable(map(_WORDS.__getitem__, tokens(text))))


def terms(text: str) -> list[str]:
    return list(filter(None, words_and_gaps(text)))


def hashtags(text: str) -> list[str]:
    tagged = unlinked(normalise(" ".join(token for token in text.split() if "#" in token)))
    return [f"#{tag.casefold()}" for tag in HASHTAG.findall(tagged) if not tag.isdecimal()]


def _words(token: str) -> tuple[str, ...]:
    if token.isascii() and token.isalpha():  # most new tokens; twice as quick as below
        word = token.lower()
        return (word if 3 <= len(word) <= 30 and word not in _stop_words() else GAP,)
    bare = replace_identifiers(normalise(token), ".")
    bare = HASHTAG.sub(".", bare) if "#" in bare else bare
    if bare == ".":  # a link, handle or hashtag
        return (GAP,)
    found = map(_TERM.fullmatch, _PIECE.findall(bare.casefold()))
    return tuple(term[1] if term and term[1] not in _stop_words() else GAP for term in found)


def _subject(word: str) -> str:
    if word[:_SHORTEST_STEM] not in _openings():
        return word
    glossary = _glossary()
    stems = (f"{word[:end]}*" for end in range(len(word), _SHORTEST_STEM - 1, -1))
    return next(filter(None, map(glossary.get, chain([word], stems))), word)


_WORDS = Memo(_words, _CACHED)
SUBJECTS = Memo(_subject, _CACHED)
"""One key, such as "=farmer", for a glossary word in any language. Other words are their own."""


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(chain.from_iterable(_lines("stop_words.txt")))


@cache
def _glossary() -> dict[str, str]:
    return {word: f"={line[0]}" for line in _lines("glossary.txt") for word in line}


@cache
def _openings() -> frozenset[str]:
    return frozenset(word[:_SHORTEST_STEM] for word in _glossary())


def _lines(name: str) -> Iterator[list[str]]:
    text = (files("chunav_core") / "data" / name).read_text(encoding="utf-8")
    return (line.split() for line in normalise(text).splitlines() if not line.startswith("#"))
