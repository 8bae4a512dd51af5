"""Rows of JSON Lines: one object to a line."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import msgspec

from chunav_ingest.rows import (
    BadRow,
    Line,
    Names,
    Row,
    column_key,
    has_column,
    missing_column,
    unreadable,
)

_KEY_SEARCH = 1_000  # lines
_MAX_COLUMNS = 1_000
_DEPTH = 3


def read_json_lines(lines: Iterator[Line], required: Sequence[Names]) -> Iterator[Row | BadRow]:
    """An inner object's keys become columns too: `user.name`. A key left out is a blank cell."""
    rows = (_row(line) for line in lines if line.too_long or line.text.strip())
    head = list(islice(rows, _KEY_SEARCH))
    keys = dict.fromkeys(key for row in head if isinstance(row, Row) for key in row.values)
    for names in required:
        if keys and not has_column(keys, names):
            raise missing_column(names, keys)
    blank = dict.fromkeys(keys, "") if len(keys) <= _MAX_COLUMNS else {}
    for row in chain(head, rows):
        yield Row(row.line, blank | row.values) if isinstance(row, Row) else row


def _row(line: Line) -> Row | BadRow:
    if reason := unreadable(line):
        return BadRow(line.number, reason)
    try:
        record = msgspec.json.decode(line.text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        return BadRow(line.number, f"not a JSON object ({error})")
    return Row(line.number, dict(_cells(record, "", _DEPTH)))


def _cells(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            if depth > 1:
                yield from _cells(value, f"{prefix}{name}.", depth - 1)
        elif isinstance(value, str | int | float) and (cell := str(value).strip()):
            yield column_key(prefix + name), cell
