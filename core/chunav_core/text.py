"""The pieces of a post's text, in every script."""

import html
import unicodedata

import regex

from chunav_core.memo import Memo

# `regex` counts vowel signs as word characters; `re` would cut Indic words at each one.
WORD = regex.compile(r"\w+")
HASHTAG = regex.compile(r"#(\w+)")
MENTION = regex.compile(r"@\w+")
LINK = regex.compile(r"(?:https?://|www\.)\S+", regex.IGNORECASE)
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
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", html.unescape(text)))


# Several steps ask for the same posts and words in turn, so it need hold only a batch of them.
_NORMALISED = Memo(_normalised, size=20_000, longest_key=500)
