"""Keys and tokens: read from the environment, and kept out of every message."""

import os
from urllib.parse import quote, unquote

from chunav_core.errors import ChunavError

X_TOKEN = "CHUNAV_X_TOKEN"
YOUTUBE_KEY = "CHUNAV_YOUTUBE_KEY"
MASTODON_TOKEN = "CHUNAV_MASTODON_TOKEN"
TELEGRAM_ID = "CHUNAV_TELEGRAM_API_ID"
TELEGRAM_HASH = "CHUNAV_TELEGRAM_API_HASH"
TELEGRAM_SESSION = "CHUNAV_TELEGRAM_SESSION"
_HIDDEN = (X_TOKEN, YOUTUBE_KEY, MASTODON_TOKEN, TELEGRAM_HASH, TELEGRAM_SESSION)


def is_set(variable: str) -> bool:
    return bool(_value(variable))


def secret(variable: str) -> str:
    """Its value, which is fit to go in a header."""
    if not (value := _value(variable)):
        raise ChunavError(f"set {variable}, or turn its source off in the campaign")
    if not (value.isascii() and value.isprintable()) or " " in value:
        raise ChunavError(f"{variable} has a space or an odd character in it; copy it again")
    return value


def redact(text: str) -> str:
    """Services and libraries may quote a request back, token and all."""
    for variable in filter(is_set, _HIDDEN):
        value = _value(variable)
        for spelling in (value, quote(value, safe=""), unquote(value)):
            text = text.replace(spelling, f"<{variable}>")
    return text


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip()
