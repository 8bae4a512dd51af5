"""The pieces of a post's text, in every script."""

import unicodedata

import regex

from chunav_core.entities import unescape
from chunav_core.memo import Memo

# `regex` counts vowel signs as word characters; `re` would cut Indic words at each one.
WORD = regex.compile(r"\w+")
HASHTAG = regex.compile(r"#(\w+)")
MENTION = regex.compile(r"@\w+")
LINK = regex.compile(r"(?:https?://|www\.)\S+", regex.IGNORECASE)
# Python takes quadratic time to put marks in order. No script stacks thirty (Unicode, annex 15).
_PILED_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_SHORT = 500  # characters, in which no pile is slow
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00]+")


def normalise(text: str) -> str:
    """Undo what a reader cannot see: HTML entities, invisible characters and Unicode forms."""
    if text.isascii() and "&" not in text and "\x00" not in text:
        return text
    return _NORMALISED[text]


def unlinked(text: str) -> str:
    """With a space for each link."""
    return LINK.sub(" ", text) if "://" in text or "w." in text or "W." in text else text


def prose(text: str) -> str:
    """The text without its links, mentions and hashtags."""
    text = unlinked(text)
    text = MENTION.sub(" ", text) if "@" in text else text
    return HASHTAG.sub(" ", text) if "#" in text else text


def _normalised(text: str) -> str:
    text = _INVISIBLE.sub("", unescape(text))
    if len(text) > _SHORT:
        text = _PILED_MARKS.sub(r"\1", text)
    return unicodedata.normalize("NFKC", text)


# Several steps ask for the same posts and words in turn, so it need hold only a batch of them.
_NORMALISED = Memo(_normalised, size=20_000, longest_key=500)
