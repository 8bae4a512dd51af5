"""One spelling for the many ways in which a place name is written."""

import re
import unicodedata

import regex

# Latin accents and the nukta are optional in practice; so is everything between words.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u093c]|[^\p{L}\p{M}\p{N}]")
# Hindi writes a nasal before a consonant in two ways: खण्ड and खंड.
_NASAL = regex.compile(r"[ङञणन]्(?=[क-घच-झट-ढत-ध])|म्(?=[प-भ])|ँ")


def fold(name: str) -> str:
    """The name without case, accents, spaces or punctuation: "Tamil Nādu" gives "tamilnadu"."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return _NASAL.sub("ं", _OPTIONAL.sub("", unicodedata.normalize("NFKD", name).casefold()))


# The ways in which Tamil, Hindi and romanised Tamil say "in", "of", "to" or "people of".
_ENDING = re.compile(
    r"(?:(?:ில|ுல)(?:்?|ே|ேயே|ும்|ிருந்து|ுள்ள|்தான்|ான)|ின்|ை|ு?க்கு|ு?க்கே|ிற்கு|ு?க்கான|ிற்கான|ு?க்கும்"
    r"|ும்|ுடன்|ோடு|ோட|ே|ல)(?:[கசதப]்)?$|[கசதப]்$"
    r"|(?:वाल[ाेी]|वालों|वासी|वासियों|में)$"
    r"|(?<=[a-z]{5})(?:la|le|yil|vil|k?ku|wal[ae]|walon?)$"
)
# What a Tamil noun's last sound turns into before an ending, and what it was.
_STEM_CHANGES = (
    ("", ""),
    ("", "்"),
    ("", "ு"),
    ("ய", ""),
    ("வ", ""),
    ("த்த", "ம்"),
    ("ட்ட", "டு"),
    ("ல்ல", "ல்"),
)


def uninflected(key: str) -> list[str]:
    """What a folded word may be without its case ending: "சேலத்தில்" gives "சேலம்", among others."""
    ending = _ENDING.search(key, max(len(key) - 12, 2))
    if not ending:
        return []
    stem = key[: ending.start()]
    return [stem.removesuffix(new) + old for new, old in _STEM_CHANGES if stem.endswith(new)]


_SAME_SOUND = str.maketrans("wbzqyeo", "vvjkiiu", "ah")
_REPEATS = re.compile(r"(.)\1+")


def _romanise(letter: str) -> str:
    """Unicode's name for an Indic letter ends in its sound: "DEVANAGARI LETTER KA"."""
    name = unicodedata.name(letter, "")
    if name.endswith(("ANUSVARA", "BINDI", "TIPPI")):
        return "n"
    return name.split()[-1].lower() if "LETTER" in name or "VOWEL" in name else ""


def sound(key: str) -> str:
    """A rough pronunciation, which a name shares with its misspellings and across scripts."""
    roman = key if key.isascii() else "".join(map(_romanise, key))
    return _REPEATS.sub(r"\1", roman.translate(_SAME_SOUND))
