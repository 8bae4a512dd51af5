"""The pieces of a post's text, in every script."""

import html
import unicodedata

import regex

# `regex` counts vowel signs as word characters; `re` would cut Indic words at each one.
WORD = regex.compile(r"\w+")
HASHTAG = regex.compile(r"#(\w+)")
MENTION = regex.compile(r"@\w+")
LINK = regex.compile(r"(?:https?://|www\.)\S+", regex.IGNORECASE)
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00]+")


def normalise(text: str) -> str:
    """Undo what a reader cannot see: HTML entities, invisible characters and Unicode forms."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", html.unescape(text)))


def prose(text: str) -> str:
    """The text without its links, mentions and hashtags."""
    return HASHTAG.sub(" ", MENTION.sub(" ", LINK.sub(" ", text)))
