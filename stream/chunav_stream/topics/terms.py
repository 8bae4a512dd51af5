"""The words of a post that can tell its subject."""

from importlib.resources import files

import regex

from chunav_core.text import normalise, prose

_TERM = regex.compile(r"(?<!\w)(?:\p{Latin}{3,30}|[^\W\d_\p{Latin}]{2,40})(?!\w)")
_STOP_WORDS = frozenset(
    word
    for line in (files(__package__) / "stop_words.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
    for word in normalise(line).split()
)


def terms(text: str) -> list[str]:
    """Vowel signs are kept. Links, mentions and hashtags are not, as in the CHUNAV paper."""
    return [t for t in _TERM.findall(prose(normalise(text)).casefold()) if t not in _STOP_WORDS]
