"""Cut a text into words, and find the runs of words that may name a place."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import regex

from chunav_core.gazetteer import FIRST_WORDS, PLACES, Place, is_unmistakable
from chunav_core.memo import Memo
from chunav_core.spelling import fold, uninflected
from chunav_core.text import normalise


class Word(NamedTuple):
    written: str
    key: str  # folded, and without its case ending if that makes it a place
    opens_name: bool = False


class Name(NamedTuple):
    """`words[start:end]`, which fold to `key` and may mean `place`."""

    start: int
    end: int
    key: str
    place: Place


COMMA = Word(",", "")  # a name may run across a comma, but not across a stop
STOP = Word(".", ".")
_LONGEST_NAME = 5  # words
_SHORTEST_JOINED = 6  # letters of a name of several words, so that "go a" is not Goa
_SHORTEST_GLUED = 5  # letters of a name that is looked for inside a hashtag's word

_TOKEN = regex.compile(
    r"(?P<stop>[^\w\s,#'’&-]+)|#(?P<tag>\w+)|(?P<comma>,)"
    r"|(?P<word>(?:\p{L}\p{M}?[.&०])+(?:\X|प्र)(?:\.?[யவ]\w+)?(?![\p{L}\p{M}])|[\p{L}\p{M}]+|\d+)"
)
# Removed first, as each is seen once and would only fill the cache.
_HANDLE_OR_LINK = re.compile(r"@[A-Za-z0-9_]+|http\S+|www\.\S+")
_TAG_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^A-Za-z\d_]+")


def _word(written: str) -> Word:
    key = fold(written)
    if key not in PLACES:
        key = next(filter(is_unmistakable, uninflected(key)), key)
    return Word(written, key, key in PLACES or key in FIRST_WORDS)


def _unglue(word: Word) -> Word:
    """The place at either end of a hashtag with no capitals to split it by: "delhiriots"."""
    key = word.key
    if not word.opens_name:
        for length in range(min(len(key) - 3, 24), _SHORTEST_GLUED - 1, -1):
            # A vowel sign or an "i" after the name makes its people or language: "punjabisong".
            if is_unmistakable(key[:length]) and key[length].isalpha() and key[length] != "i":
                return _word(key[:length])
            # Surnames end in short names, as Aggarwal does in Arwal.
            end = key[-length:]
            if is_unmistakable(end) and (length > _SHORTEST_GLUED or PLACES[end].kind == "state"):
                return _word(end)
    return word


def _split(chunk: str) -> tuple[Word, ...]:
    if chunk.isascii() and chunk.isalpha():
        return (_word(chunk),)
    words: list[Word] = []
    for token in _TOKEN.finditer(normalise(chunk)):
        if token.lastgroup == "word":
            words.append(_word(token[0]))
        elif token.lastgroup == "tag":
            words += (_unglue(_word(part)) for part in _TAG_WORD.findall(token["tag"]))
        else:
            words.append(COMMA if token.lastgroup == "comma" else STOP)
    return tuple(words)


_WORDS_OF_CHUNK = Memo(_split, size=150_000)


def words_of(text: str) -> list[Word]:
    """The words of the text and of its hashtags. Links and handles count as stops."""
    chunks = _HANDLE_OR_LINK.sub(" . ", text).split()
    return list(chain.from_iterable(map(_WORDS_OF_CHUNK.__getitem__, chunks)))


def _longest_name(words: list[Word], start: int, any_spacing: bool) -> Name | None:
    key = words[start].key
    name = Name(start, start + 1, key, PLACES[key]) if key in PLACES else None
    if key in FIRST_WORDS or (any_spacing and len(key) > 2):
        for end, word in enumerate(words[start + 1 : start + _LONGEST_NAME], start + 2):
            if word is COMMA:
                continue
            shortest = max(len(key) + 1, _SHORTEST_JOINED)
            key += word.key
            for form in (*uninflected(key), key):
                if form in PLACES and (len(form) >= shortest or PLACES[form].kind == "nothing"):
                    name = Name(start, end, form, PLACES[form])
    return name


def names_in(words: list[Word], any_spacing: bool = False) -> Iterator[Name]:
    """The longest names, from left to right. `any_spacing` also finds "Muzaffar Nagar"."""
    end = 0
    for start in [i for i, word in enumerate(words) if word.opens_name or any_spacing]:
        if start >= end and (name := _longest_name(words, start, any_spacing)):
            end = name.end
            yield name
