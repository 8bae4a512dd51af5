"""Find a place by how its name sounds, across misspellings and Indic scripts."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache

from chunav_core.gazetteer import PLACES, Place

_SIMILARITY = 0.85
_SHORTEST = 7  # letters; shorter names resemble too many words
_SHORTEST_EXPECTED = 5
_SAME_SOUND = str.maketrans("wbzqyeo", "vvjkiiu", "h")
_VOWELS = str.maketrans("", "", "aiu")
_REPEAT = re.compile(r"(.)(?=\1)")


@cache
def _romanise(letter: str) -> str:
    """Unicode's name for an Indic letter ends in its sound: "DEVANAGARI LETTER KA".

    A vowel sign or a virama replaces the "a" before it, which "<" marks.
    """
    name = unicodedata.name(letter, "")
    if name.endswith(("ANUSVARA", "BINDI", "TIPPI")):
        return "n"
    if "VOWEL SIGN" in name:
        return "<" + name.split()[-1].lower()
    if "LETTER" in name:
        return name.split()[-1].lower()
    return "<" if "VIRAMA" in name else ""


def _sound(key: str) -> str:
    if not key.isascii():
        key = "".join(map(_romanise, key)).replace("a<", "").replace("<", "")
    return _REPEAT.sub("", key.translate(_SAME_SOUND)).removesuffix("a")


def _consonants(sound: str) -> str:
    return sound[:1] + sound[1:].translate(_VOWELS)


@cache
def _keys_by_consonants() -> dict[str, list[str]]:
    """The best-known places come last in each list."""
    index = defaultdict(list)
    for kind in ("town", "known", "state"):
        for key, place in PLACES.items():
            if place.kind == kind and key.isascii():
                index[_consonants(_sound(key))].append(key)
    return dict(index)


def sounds_like(key: str, expected: bool) -> Place | None:
    """The place that a folded name is a misspelling or a transliteration of.

    Short names and mere towns are considered only where a place is `expected`.
    """
    if key.endswith(("i", "ी")) and key[:-1] in PLACES:  # a people or a language: "Punjabi"
        return None
    sound = _sound(key)
    spelling = key if key.isascii() else sound
    if len(spelling) < (_SHORTEST_EXPECTED if expected else _SHORTEST):
        return None
    alike = {
        other if key.isascii() else _sound(other): PLACES[other]
        for other in _keys_by_consonants().get(_consonants(sound), ())
        if expected or PLACES[other].kind != "town"
    }
    closest = alike and get_close_matches(spelling, alike, n=1, cutoff=_SIMILARITY)
    return alike[closest[0]] if closest else None
