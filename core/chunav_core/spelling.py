"""One spelling for the many ways in which a place name is written."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from chunav_core.memo import Memo

# Latin accents and the nukta are optional in practice; so is everything between words.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u093c]|[^\p{L}\p{M}\p{N}]")
# Hindi writes a nasal before a consonant in two ways: खण्ड and खंड.
_NASAL = regex.compile(r"[ङञणन]्(?=[क-घच-झट-ढत-ध])|म्(?=[प-भ])|ँ")


def fold(name: str) -> str:
    """The name without case, accents, spaces or punctuation: "Tamil Nādu" gives "tamilnadu"."""
    return name.lower() if name.isascii() and name.isalnum() else _FOLDED[name]


def _folded(name: str) -> str:
    return _NASAL.sub("ं", _OPTIONAL.sub("", unicodedata.normalize("NFKD", name).casefold()))


# The ways in which Tamil, Hindi and romanised Tamil say "in", "of", "to" or "people of".
_TAMIL_CASE = (
    "ில்|ில|ுல|ல|ிலிருந்து|லிருந்து|ிலுள்ள|ிலான|ின்|ை|ுடன்|ோட|ோடு|ால்|ாக|"
    "(?:ுக்க|க்க|ிற்க)(?:ு|ுள்|ான|ாக|(?=[ுே]))|க்கார(?:ன்|ர்|ர்கள்)"
)
_ENDING = re.compile(
    rf"(?:{_TAMIL_CASE})?(?:(?:ேய|ய)?(?:ும்|ே)|தான்)?(?:[கசதப]்)?$"
    r"|(?:वाल[ाेी]|वालों|वासी|वासियों|में)$"
)
_LATIN_ENDINGS = ("la", "le", "yil", "vil", "ku", "kku")
_SHORTEST_LATIN = 7  # letters, with the ending; "goale" is not Goa
_LONGEST_ENDING = 14
# What a Tamil noun's last sound turns into before an ending, and what it was.
_STEM_CHANGES = (
    *(("", ""), ("", "்"), ("", "ு"), ("ய", ""), ("வ", "")),
    *(("த்த", "ம்"), ("ட்ட", "டு"), ("ட்", "டு")),
    *((f"{doubled}்{doubled}", f"{doubled}்") for doubled in "கதபமலன"),
)


def uninflected(key: str) -> Sequence[str]:
    """What a folded word may be without its case ending: "சேலத்தில்" gives "சேலம்", among others."""
    if key.isascii():
        if len(key) < _SHORTEST_LATIN or not key.endswith(_LATIN_ENDINGS):
            return []
        return [key.removesuffix(ending) for ending in _LATIN_ENDINGS if key.endswith(ending)]
    return _INDIC_STEMS[key]


def _indic_stems(key: str) -> tuple[str, ...]:
    ending = _ENDING.search(key, max(len(key) - _LONGEST_ENDING, 2))
    if not ending or not ending[0]:
        return ()
    stem = key[: ending.start()]
    return tuple(stem.removesuffix(new) + old for new, old in _STEM_CHANGES if stem.endswith(new))


# Several steps meet a batch's new words in turn.
_FOLDED, _INDIC_STEMS = Memo(_folded, size=20_000), Memo(_indic_stems, size=20_000)
