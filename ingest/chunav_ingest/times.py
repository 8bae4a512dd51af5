"""Times as people and programs write them."""

import re
from datetime import UTC, datetime, timedelta, timezone
from typing import Literal

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

_EPOCH = re.compile(r"(\d{9,10}(?:\.\d+)?)|(1\d{9})((?:\d{3}){1,3})(?:\.0)?")
_SPREADSHEET_DAYS = re.compile(r"\d{5}(?:\.\d+)?")
_SPREADSHEET_START = datetime.fromisoformat("1899-12-30")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([/. -])(\d{1,2})\2(\d{4}|\d{2})(?![\d:/])")
# After a date, 10.30 is a clock. Python would take it for 0.3 seconds past ten.
_ODD_CLOCK = re.compile(r"^([^:]{5,30}?\d,?)[ T_](\d\d?)([.-])(\d\d)(?:\3(\d\d))?(?![\d.:])")
# dateutil would keep the second, which may be an offset that has lost its sign.
_TWO_CLOCKS = re.compile(r"\d:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])? \d\d?:\d\d")
# dateutil would flip the sign after a zone's name, as POSIX does.
_NAME_BY_OFFSET = re.compile(r"(?:GMT|UTC|IST) ?(?=[+-]\d)|(?<=[+-]\d{4}) (?:\(.*\)|[A-Z]{3,4})$")
_LONG_ZONE = re.compile(r"(India|Eastern|Pacific) (Standard|Daylight) Time")
_OFFSET = re.compile(r"([+-]?)(\d\d??):?(\d\d)?")
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTHS = {names[0]: n for n, names in enumerate(parser.parserinfo.MONTHS, 1)}
_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?),? +(\d\d?):(\d\d)(?::(\d\d))?"
    r"(?: ?([AaPp])\.? ?[Mm]\.?)?(?: ([A-Z]{3,4}))?"
)
# Hours from UTC. IST is India's. CST and BST are left out, as each names several zones.
_ZONES = {"UTC": 0, "GMT": 0, "IST": 5.5, "PKT": 5, "NPT": 5.75, "SGT": 8, "HKT": 8, "JST": 9}
_ZONES |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_UNLIKE_DEFAULTS = datetime.fromisoformat("1904-01-01"), datetime.fromisoformat("1908-03-02")


class AmbiguousDate(ValueError):
    """The day and the month could be either way round."""


def order_shown(text: str) -> DateOrder | None:
    """The order of day and month, where this date allows only one."""
    if match := _YEAR_LAST.search(_with_colons(text)):
        first, second = int(match[1]), int(match[3])
        if second <= 12 < first <= 31:
            return "dmy"
        if first <= 12 < second <= 31:
            return "mdy"
    return None


def parse_time(text: str, order: DateOrder | None = None) -> datetime:
    """The time in `text`, naive if it names no zone. Raises ValueError rather than guess."""
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(epoch[1] or f"{epoch[2]}.{epoch[3]}"), UTC)
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_START + timedelta(seconds=round(float(text) * 86_400))
    clocked = _with_colons(text)
    try:
        return datetime.fromisoformat(clocked)
    except ValueError:
        pass
    if len(text) > 100:
        raise ValueError(f"cannot read the time {text[:40]!r}")
    spelled = _NAME_BY_OFFSET.sub("", " ".join(w for w in clocked.split() if w not in "·-"))
    if _TWO_CLOCKS.search(spelled):
        raise ValueError(
            f"the time {text!r} has two clocks; an offset needs its sign, as in +05:30"
        )
    spelled = _year_first(_short_zone(spelled), order)
    try:
        if time := _common_spelling(spelled):
            return time
        # dateutil fills what is missing from its default, so two defaults expose a partial date.
        one, other = (parser.parse(spelled, default=d, tzinfos=_zone) for d in _UNLIKE_DEFAULTS)
        one.utcoffset()
    except (ValueError, ArithmeticError):
        raise ValueError(f"cannot read the time {text!r}") from None
    if one != other:
        raise ValueError(f"the time {text!r} lacks a day, month or year")
    return one


def parse_zone(text: str) -> timezone:
    """`IST`, `+0530`, or the `530` that a spreadsheet makes of it."""
    if (hours := _ZONES.get(_short_zone(text))) is not None:
        return timezone(timedelta(hours=hours))
    if (match := _OFFSET.fullmatch(text)) and int(match[2]) <= 14:
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    raise ValueError(f"cannot read the time zone {text[:40]!r}")


def _with_colons(text: str) -> str:
    return _ODD_CLOCK.sub(
        lambda clock: f"{clock[1]} {clock[2]}:{clock[4]}:{clock[5] or '00'}", text
    )


def _short_zone(text: str) -> str:
    return _LONG_ZONE.sub(lambda name: f"{name[1][0]}{name[2][0]}T", text)


def _common_spelling(text: str) -> datetime | None:
    """The spellings of large exports, read many times faster than by dateutil."""
    if (match := _TWITTER.fullmatch(text)) and match[1] in _MONTHS:
        date = f"{match[5]}-{_MONTHS[match[1]]:02}-{match[2]}"
        return datetime.fromisoformat(f"{date}T{match[3]}{match[4]}")
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, minute, second = (int(n or 0) for n in match.groups()[:6])
        if match[7] and hour <= 12:
            hour = hour % 12 + 12 * (match[7] in "Pp")
        zone = parse_zone(match[8]) if match[8] else None
        return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    return None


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


def _zone(name: str | None, offset: int | None) -> int | timezone | None:
    return offset if offset is not None or name is None else parse_zone(name)
