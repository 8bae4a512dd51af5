"""One spelling for the many ways in which a place name is written."""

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
