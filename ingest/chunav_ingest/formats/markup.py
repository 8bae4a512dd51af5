"""The words of a post that comes as HTML, as Mastodon's do."""

import re

from chunav_core.entities import unescape

# `html.parser` takes quadratic time over tags that never close. No match here passes a "<".
_TAG = re.compile(r'<(/?[a-zA-Z]\w*+|!)(?:[^<>"]|"[^<"]*+")*+>')
_BREAKS = ("p", "br", "li", "blockquote", "pre")


def plain_text(html: str) -> str:
    return unescape(_TAG.sub(lambda tag: "\n" * (tag[1].lower() in _BREAKS), html)).strip()
