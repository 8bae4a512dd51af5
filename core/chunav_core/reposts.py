"""Reposts and texts cut short, as their text shows them."""

import re

from chunav_core.entities import unescape

_CREDIT = re.compile(r"(?:\s*RT @\w+:?)+\s*")
_CUT = re.compile(r" ?(?:…|\.\.\.)(?: https?://\S+)?$")  # X adds a link to the rest


def without_credit(text: str) -> str:
    """The text less the "RT @someone:" that opens a repost."""
    credit = _CREDIT.match(text)
    return text[credit.end() :] if credit else text


def completes(text: str, cut: str) -> bool:
    """Whether `cut` breaks off with an ellipsis, and `text` is the same and goes on."""
    if text == cut:
        return False
    whole, part = (" ".join(without_credit(unescape(one)).split()) for one in (text, cut))
    whole, opening = _CUT.sub("", whole), _CUT.sub("", part)
    return opening != part and opening != whole and whole.startswith(opening)
