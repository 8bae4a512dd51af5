"""HTML's entities, such as `&amp;` and `&#2357;`."""

import html
import re

_ENDLESS = re.compile(r"&#[0-9]{500,};?")  # `html` raises on a number of thousands of digits


def unescape(text: str) -> str:
    return html.unescape(_ENDLESS.sub("\ufffd", text)) if "&" in text else text
