"""A file's rows, whatever its format."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from chunav_core.errors import ChunavError

Names = Sequence[str]
"""The names that one column goes by, best first."""

MAX_LINE = 10_000_000  # characters
HEADER_SEARCH = 25  # non-blank rows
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


class BadRow(NamedTuple):
    line: int
    reason: str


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
    name = name.strip().casefold()
    return name[:1] + re.sub(r"[\s_.-]+", "", name[1:])


def has_column(keys: Iterable[str], names: Names) -> bool:
    return not {column_key(name) for name in names}.isdisjoint(keys)


def missing_column(names: Names, seen: Iterable[str]) -> ChunavError:
    found = ", ".join(repr(name[:30]) for name in list(seen)[:12]) or "nothing"
    return ChunavError(f"no {names[0]} column (found {found}); name that column '{names[0]}'")


class Header(NamedTuple):
    """The row that names a table's columns."""

    position: int
    keys: list[str]

    def row(self, line: int, cells: Sequence[str]) -> Row | BadRow | None:
        """The cells under these columns. None for a blank row, or the header over again."""
        if any(cell.strip() for cell in cells[len(self.keys) :]):
            reason = f"{len(cells)} fields under {len(self.keys)} columns; is a quote missing?"
            return BadRow(line, reason)
        pairs = zip(self.keys, map(str.strip, cells), strict=False)
        filled = {key: cell for key, cell in pairs if cell}
        repeats_header = len(filled) > 1 and all(
            len(cell) < 100 and column_key(cell) == key for key, cell in filled.items()
        )
        if repeats_header or not filled:
            return None
        return Row(line, dict.fromkeys(self.keys, "") | filled)


def find_header(candidates: Sequence[Sequence[str]], required: Sequence[Names]) -> Header:
    """The first row with every required column. Rows above it are a title, so narrower."""
    widest: Sequence[str] = []
    for position, cells in enumerate(candidates):
        if _width(cells) > _width(widest) or _width(widest) <= 1:
            widest = cells
            keys = [column_key(cell[:100]) for cell in cells]
            if all(has_column(keys, names) for names in required):
                _refuse_repeats(keys, required)
                return Header(position, keys)
    first = next((cells for cells in candidates if _width(cells) == _width(widest)), widest)
    keys = [column_key(cell[:100]) for cell in first]
    raise missing_column(next(n for n in required if not has_column(keys, n)), first)


def _width(cells: Sequence[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _refuse_repeats(keys: list[str], required: Sequence[Names]) -> None:
    for name in chain.from_iterable(required):
        if keys.count(column_key(name)) > 1:
            raise ChunavError(f"two columns are named '{name}'; rename one")
