"""The words of a post that comes as HTML, as Mastodon's do, or with a list of tags."""

import re

from chunav_core.entities import unescape

# `html.parser` takes quadratic time over tags that never close. No match here passes a "<".
_TAG = re.compile(r'<(/?[a-zA-Z]\w*+|!)(?:[^<>"]|"[^<"]*+")*+>')
_BREAKS = ("p", "br", "li", "blockquote", "pre")
_MOST_TAGS = 100  # Bluesky allows 8, but an author's own server can send anything


def plain_text(html: str) -> str:
    return unescape(_TAG.sub(lambda tag: "\n" * (tag[1].lower() in _BREAKS), html)).strip()


def with_tags(text: str, tags: object) -> str:
    """Bluesky lists a post's tags apart, whether or not its text has them."""
    listed = tags[:_MOST_TAGS] if isinstance(tags, list) else ()
    return " ".join([text, *(f"#{tag}" for tag in listed if f"#{tag}" not in text)])
