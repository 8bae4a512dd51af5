"""Full-text search: a post's words, and what a user asks of them."""

from typing import NamedTuple

import regex

from chunav_core.errors import ChunavError
from chunav_core.identities import IDENTIFIER, replace_identifiers, tokens
from chunav_core.memo import Memo
from chunav_core.spelling import fold
from chunav_core.text import normalise

MAX_SEARCH = 500  # characters
_LONGEST_WORD = 100  # characters; the rest is ignored
_SHORTEST_STEM = 3
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|\p{Extended_Pictographic}")
# An ending replaces it: தேர்தல் gives தேர்தலில், and மாநிலம் gives மாநிலத்தில்.
_TAMIL_LAST_SOUND = regex.compile(r"(?:(?<=.{4})ம்|[்ு])$")
_TERM = regex.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')


class Term(NamedTuple):
    """Words that must stand together. If `open_ended`, the last may have any ending."""

    words: tuple[str, ...]
    open_ended: bool

    @property
    def needle(self) -> str:
        """What `searchable` holds if its text has this term."""
        return f" {' '.join(self.words)}{'' if self.open_ended else ' '}"


class Search(NamedTuple):
    wanted: list[list[Term]]  # a post needs a term from each list
    unwanted: list[Term]


def searchable(text: str) -> str:
    """Each word, folded and between spaces. Handles and links are left out, as they name people."""
    return f" {''.join(map(_WORDS.__getitem__, tokens(text)))}"


def parse_search(typed: str) -> Search:
    """Read `word`, `"exact words"`, `this OR that` and `-unwanted`."""
    if len(typed) > MAX_SEARCH:
        raise ChunavError(f"a search can have at most {MAX_SEARCH} characters")
    if IDENTIFIER.search(typed):
        raise ChunavError("handles and links cannot be searched for; try a name, or an actor")
    search = Search([], [])
    is_alternative = False
    for minus, quoted, bare in _TERM.findall(typed):
        if bare == "OR" and not minus and search.wanted:
            is_alternative = True
        elif words := tuple(searchable(quoted or bare).split()):
            term = Term(words, open_ended=False) if quoted else _with_any_ending(words)
            if minus:
                search.unwanted.append(term)
            elif is_alternative:
                search.wanted[-1].append(term)
            else:
                search.wanted.append([term])
            is_alternative = False
    if typed.strip() and not search.wanted:
        raise ChunavError("a search needs a word to look for")
    return search


def _with_any_ending(words: tuple[str, ...]) -> Term:
    stem = _TAMIL_LAST_SOUND.sub("", words[-1])
    if len(stem) < _SHORTEST_STEM:
        return Term(words, open_ended=len(words[-1]) >= _SHORTEST_STEM)
    return Term((*words[:-1], stem), open_ended=True)


def _words(token: str) -> str:
    if token.isascii() and token.isalnum():  # most new tokens
        return f"{token[:_LONGEST_WORD].lower()} "
    if token.startswith("https://"):
        return ""
    found = _WORD.findall(replace_identifiers(normalise(token), " "))
    # An emoji folds to nothing, and stays as it is.
    return "".join([f"{(fold(word) or word)[:_LONGEST_WORD]} " for word in found])


_WORDS = Memo(_words, 200_000)
