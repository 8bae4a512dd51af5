"""Undo what researchers' scripts and spreadsheets do to a table's cells."""

import codecs
import re

_MISSING = {"NA", "N/A", "#N/A", "<NA>", "nan", "NaN", "NaT", "None", "null", "NULL", "\\N"}
EXPONENT = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d\d")  # a rounded id
# An id guarded against rounding, or written as a float.
_GUARDED_ID = re.compile(r"""(?:[x']|=?"|ID:? ?)(\d{15,20})["']?|(\d{1,15})\.0""")
_BYTES = re.compile(r"""b(['"])([ -~]*)\1""")
_R_CHARACTER = re.compile(r"<U\+(?:000)?(?!0?D[89A-F]..>)([0-9A-F]{4,5})>")  # no surrogate
_PROFILE = re.compile(r"^https://(?:twitter|x)\.com/")
_OBJECT = ("{", "User(", "Place(")


def _printed(*names: str) -> re.Pattern[str]:
    return re.compile(rf"""\b(?:{"|".join(names)})['"]?(?:: ?|=)(['"])(.*?)\1""")


_USERNAME = _printed("username", "screen_name")
_LOCATION, _PLACE = _printed("location"), _printed("fullName", "full_name")


def mend(parts: dict[str, str]) -> None:
    for field, cell in parts.items():
        if cell in _MISSING:
            if field != "text":
                parts[field] = ""
        elif cell.startswith(("b'", 'b"')) and (literal := _BYTES.fullmatch(cell)):
            parts[field] = _from_bytes(literal[2]) or cell
        elif "<U+" in cell:
            parts[field] = _R_CHARACTER.sub(lambda code: chr(int(code[1], 16)), cell)
    if guarded := _GUARDED_ID.fullmatch(parts.get("id", "")):
        parts["id"] = guarded[1] or guarded[2]
    if EXPONENT.fullmatch(parts.get("repost_of", "")):
        parts["repost_of"] = ""
    # pandas prints a whole nested object into one cell.
    author = parts.get("author", "")
    if author.startswith(_OBJECT):
        parts["author"] = _inner(_USERNAME, author)
        parts["location"] = parts.get("location") or _inner(_LOCATION, author)
    elif author.startswith("https"):
        parts["author"] = _PROFILE.sub("", author)
    if parts.get("geotag", "").startswith(_OBJECT):
        parts["geotag"] = _inner(_PLACE, parts["geotag"])


def _inner(pattern: re.Pattern[str], cell: str) -> str:
    return match[2] if (match := pattern.search(cell)) else ""


def _from_bytes(escaped: str) -> str | None:
    try:
        return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode()
    except UnicodeError:
        return None
