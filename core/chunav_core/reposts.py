"""Reposts, as their text shows them."""

import re

_CREDIT = re.compile(r"(?:\s*RT @\w+:?)+\s*")


def without_credit(text: str) -> str:
    """The text less the "RT @someone:" that opens a repost."""
    credit = _CREDIT.match(text)
    return text[credit.end() :] if credit else text
