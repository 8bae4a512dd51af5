"""Devanagari and Tamil in Latin letters, so that what is learned in one script serves the other."""

import re
import unicodedata
from operator import itemgetter

_SOUNDS = {
    "ii": "i", "uu": "u", "ee": "e", "oo": "o", "vocalic r": "ri", "candra e": "e", "candra o": "o",
    "ca": "cha", "cha": "chha", "tta": "ta", "ttha": "tha", "dda": "da", "ddha": "dha", "nna": "na",
    "nnna": "na", "nga": "na", "nya": "na", "rra": "ra", "lla": "la", "llla": "zha", "ssa": "sha",
}  # fmt: skip
_INHERENT, _CANCEL = "A", "\b"  # a consonant's own vowel, and the mark of a sign that replaces it
_CONSONANT = "[b-df-hj-np-tv-z]"
# Hindi drops that vowel at the end of a word, and between two syllables that have their own.
_SILENT = re.compile(rf"(?<=[aeiouA])({_CONSONANT}+)A(?=\b|{_CONSONANT}h?[aeiou])")
_UNSTABLE = re.compile(r"(?<=[^aeiou ])h|(?<=\S)a")
_DOUBLED = re.compile(r"(\S)(?=\1)")
_ALIKE = str.maketrans("wzqgdbfey", "vjkktppii")


def _latin(code: int) -> str:
    name = unicodedata.name(chr(code), "").lower().partition(" ")[2]
    if name.startswith("vowel sign "):
        return _CANCEL + _SOUNDS.get(name[11:], name[11:]).split()[-1]
    if name.startswith("letter "):
        sound = _SOUNDS.get(name[7:], name[7:]).split()[-1]
        return sound if sound[0] in "aeiou" or sound[-1] != "a" else sound[:-1] + _INHERENT
    signs = {"sign virama": _CANCEL, "sign anusvara": "n", "sign candrabindu": "n", "danda": "."}
    return signs.get(name, str(unicodedata.digit(chr(code), "")))


_LATIN = {code: _latin(code) for code in (*range(0x900, 0x980), *range(0xB80, 0xC00))}


def romanise(cleaned: str) -> str:
    """Lower-case text roughly as people type it in Latin letters: "जनता" gives "jantaa"."""
    if cleaned.isascii():
        return cleaned
    text = cleaned.translate(_LATIN).replace(_INHERENT + _CANCEL, "").replace(_CANCEL, "")
    return _SILENT.sub(itemgetter(1), text).replace(_INHERENT, "a")


def skeleton(cleaned: str) -> str:
    """What the many spellings of a word share: "भारत", "bharat" and "bhaarath" give "prt"."""
    text = romanise(cleaned).replace("oo", "u").translate(_ALIKE)
    return _DOUBLED.sub("", _UNSTABLE.sub("", text))
