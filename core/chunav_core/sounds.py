"""Find a place by how its name sounds, across misspellings and Indic scripts."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache

from chunav_core.gazetteer import PLACES, Place

_SIMILARITY = 0.85
_SHORTEST = 5  # letters of a sound; shorter ones resemble too much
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
def _index() -> dict[str, dict[str, Place]]:
    """Places by consonants, then by sound. The better known of two that sound alike wins."""
    index: dict[str, dict[str, Place]] = defaultdict(dict)
    for kind in ("town", "known", "state"):
        for key, place in PLACES.items():
            if place.kind == kind and key.isascii():
                sound = _sound(key)
                index[_consonants(sound)][sound] = place
    return dict(index)


def sounds_like(key: str) -> Place | None:
    """The state, city or town that a folded name is a misspelling or a transliteration of."""
    sound = _sound(key)
    alike = _index().get(_consonants(sound))
    if not alike or len(sound) < _SHORTEST:
        return None
    closest = get_close_matches(sound, alike, n=1, cutoff=_SIMILARITY)
    return alike[closest[0]] if closest else None
