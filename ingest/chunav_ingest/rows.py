"""A file's rows, whatever its format."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from chunav_core.errors import ChunavError

Names = Sequence[str]
"""The names that one column goes by, best first."""

MAX_LINE = 10_000_000  # characters
MAX_COLUMNS = 20_000  # a spreadsheet has 16,384
HEADER_SEARCH = 25  # non-blank rows
_DEPTH = 4
_MONGO_TYPES = frozenset({"$oid", "$date", "$numberLong", "$numberInt", "$numberDouble"})
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    """A line of a text file. One past `MAX_LINE` keeps no text."""

    number: int
    text: str
    too_long: bool = False


class Row(NamedTuple):
    """`values` holds the cells, stripped, under their `column_key`."""

    line: int
    values: dict[str, str]

    def get(self, *names: str) -> str | None:
        """The first of these columns that has a value."""
        for name in names:
            if value := self.values.get(column_key(name)):
                return value
        return None


class Record(NamedTuple):
    """An object of JSON or the like, and the one in whose list it stood."""

    line: int
    values: dict[str, Any]
    parent: dict[str, Any] | None = None

    def flattened(self) -> Row:
        """An inner object's keys become columns too: `user.name`."""
        cells: dict[str, str] = {}
        _flatten(self.values, "", _DEPTH, cells)
        return Row(self.line, cells)


class BadRow(NamedTuple):
    line: int
    reason: str
    content: str = ""


class EmptyFile(ChunavError):
    """The file holds nothing at all."""


class MissingColumn(ChunavError):
    """The file lacks a required column."""


def cell_text(value: Any) -> str:
    """A typed value as CSV would hold it."""
    if isinstance(value, str):
        return value.strip()
    if _is_wrapped(value):
        return cell_text(*value.values())
    if value is None or isinstance(value, dict | list) or value != value:  # the last is NaN
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _is_wrapped(value: Any) -> bool:
    """MongoDB exports a value with its type, as in {"$numberLong": "7"}."""
    return isinstance(value, dict) and len(value) == 1 and not _MONGO_TYPES.isdisjoint(value)


def _flatten(values: dict[str, Any], prefix: str, depth: int, cells: dict[str, str]) -> None:
    for name, value in values.items():
        if not isinstance(value, dict) or _is_wrapped(value):
            if not cells.get(key := column_key(prefix + name)):
                cells[key] = cell_text(value)
        elif depth > 1:
            _flatten(value, f"{prefix}{name}.", depth - 1, cells)


def unreadable(line: Line) -> str | None:
    """Why the line cannot be used, if it cannot."""
    if line.too_long:
        return f"the line is longer than {MAX_LINE:,} characters"
    if _UNDECODED.search(line.text):
        return "the line is not UTF-8 text; save the file as UTF-8"
    return None


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """One spelling for `Created At`, `createdAt` and `created_at`. `_id` stays apart from `id`."""
    name = name.strip().strip('\ufeff"').casefold()
    return name[:1] + re.sub(r"[\s_./()-]+", "", name[1:])


def has_column(keys: Iterable[str], names: Names) -> bool:
    return not {column_key(name) for name in names}.isdisjoint(keys)


def missing_column(names: Names, seen: Iterable[str]) -> ChunavError:
    found = ", ".join(repr(name[:30]) for name in list(seen)[:12]) or "nothing"
    return MissingColumn(f"no {names[0]} column (found {found}); name that column '{names[0]}'")


class Header:
    """The row that names a table's columns. Of two with one name, the first counts."""

    def __init__(self, position: int, cells: Sequence[str]) -> None:
        self.position = position
        self.keys = [column_key(_UNDECODED.sub("?", cell[:100])) for cell in cells]
        first = {key: n for n, key in reversed(list(enumerate(self.keys)))}
        self._unique = [key if first[key] == n else f"#{n}" for n, key in enumerate(self.keys)]
        self._blank = dict.fromkeys(self._unique, "")
        last = max(_width(cells) - 1, 0)
        self._last = (self._unique[last], cells[last].strip().lower()) if cells else ("", "")

    def has(self, required: Sequence[Names]) -> bool:
        return all(has_column(self.keys, names) for names in required)

    def row(self, line: int, cells: Sequence[str]) -> Row | BadRow | None:
        """The cells under these columns. None for a blank row, or the header over again."""
        width = len(self.keys)
        if len(cells) > width and _width(cells) > width:
            reason = f"{len(cells)} fields under {width} columns; is a quote missing?"
            return BadRow(line, reason, "\t".join(cells))
        values = dict(zip(self._unique, map(str.strip, cells), strict=False))
        if len(cells) < width:
            values = self._blank | values
        if not any(values.values()):
            return None
        key, name = self._last
        if width > 1 and values[key].lower() == name:
            again = zip(Header(0, cells).keys, self.keys, strict=False)
            if all(one == other for one, other in again):
                return None
        return Row(line, values)


def find_header(candidates: Sequence[Sequence[str]], required: Sequence[Names]) -> Header:
    """The first row with every required column. Rows above it are a title, so narrower."""
    widest: Sequence[str] = []
    for position, cells in enumerate(candidates):
        sparse = 2 * sum(map(bool, widest)) < _width(widest)  # as with merged headings
        if _width(cells) > _width(widest) or _width(widest) <= 1 or sparse:
            widest = cells
            header = Header(position, cells)
            if header.has(required) and not _is_title(cells, candidates[position + 1 :], required):
                if len(cells) > MAX_COLUMNS:
                    raise ChunavError(f"the table has more than {MAX_COLUMNS:,} columns")
                _refuse_repeats(header.keys, required)
                return header
    first = next((cells for cells in candidates if _width(cells) == _width(widest)), widest)
    keys = Header(0, first).keys
    raise missing_column(next((n for n in required if not has_column(keys, n)), required[0]), first)


def _is_title(
    cells: Sequence[str], below: Sequence[Sequence[str]], required: Sequence[Names]
) -> bool:
    """As with `Tweets` alone, just above `id, text`."""
    if _width(cells) > 1 or not below or _width(below[0]) <= 1:
        return False
    return Header(0, below[0]).has(required) and not has_column(Header(0, cells).keys, ["text"])


def _width(cells: Sequence[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _refuse_repeats(keys: list[str], required: Sequence[Names]) -> None:
    for names in required:
        name = next(name for name in names if column_key(name) in keys)
        if keys.count(column_key(name)) > 1:
            raise ChunavError(f"two columns are named '{name}'; rename one")
