"""Times as people and programs write them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{12,13}(?:\.0)?")
_SPREADSHEET_DAYS = re.compile(r"\d{5}(?:\.\d+)?")
_SPREADSHEET_START = datetime.fromisoformat("1899-12-30")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([/. -])(\d{1,2})\2(\d{4}|\d{2})(?![\d:/])")
_NAMED_OFFSET = re.compile(
    r"(?:GMT|UTC) ?(?=[+-]\d)"
)  # dateutil would flip its sign, as POSIX does
_IST = 19_800  # seconds
_UNLIKE_DEFAULTS = datetime.fromisoformat("1904-01-01"), datetime.fromisoformat("1908-03-02")


class AmbiguousDate(ValueError):
    """The day and the month could be either way round."""


def order_shown(text: str) -> DateOrder | None:
    """The order of day and month, where this date allows only one."""
    if match := _YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[3])
        if second <= 12 < first <= 31:
            return "dmy"
        if first <= 12 < second <= 31:
            return "mdy"
    return None


def parse_time(text: str, order: DateOrder | None = None) -> datetime:
    """The time in `text`, naive if it names no zone. Raises ValueError rather than guess."""
    if _EPOCH.fullmatch(text):
        seconds = float(text)
        return datetime.fromtimestamp(seconds / 1000 if seconds >= 1e11 else seconds, UTC)
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_START + timedelta(seconds=round(float(text) * 86_400))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    if len(text) > 100:
        raise ValueError(f"cannot read the time {text[:40]!r}")
    spelled = _year_first(_NAMED_OFFSET.sub("", text).replace("India Standard Time", "IST"), order)
    try:
        # dateutil fills what is missing from its default, so two defaults expose a partial date.
        one, other = (parser.parse(spelled, default=d, tzinfos=_zone) for d in _UNLIKE_DEFAULTS)
        one.utcoffset()
    except (ValueError, ArithmeticError):
        raise ValueError(f"cannot read the time {text!r}") from None
    if one != other:
        raise ValueError(f"the time {text!r} lacks a day, month or year")
    return one


def _year_first(text: str, order: DateOrder | None) -> str:
    match = _YEAR_LAST.search(text)
    if not match:
        return text
    first, second, year = int(match[1]), int(match[3]), match[4]
    order = order or order_shown(text)
    if order is None and first != second and 0 < min(first, second) <= max(first, second) <= 12:
        raise AmbiguousDate(f"{text!r} could have the day or the month first")
    month, day = (first, second) if order == "mdy" else (second, first)
    if not 1 <= month <= 12:
        raise ValueError(f"the time {text!r} has no month {month}")
    year = year if len(year) == 4 else f"20{year}"
    return f"{text[: match.start()]}{year}-{month:02}-{day:02}{text[match.end() :]}"


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name == "IST":
        return _IST
    raise ValueError(f"unknown zone {name}")
