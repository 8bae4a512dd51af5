"""Results, on standard output."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

import msgspec

from chunav.terminal import one_line
from chunav_store.cells import csv_cell

Format = Literal["table", "csv", "jsonl"]
Rows = Iterable[Mapping[str, Any]]
_ROWS_ALIGNED = 1_000  # a table streams, so it aligns this many rows at a time


def print_rows(columns: Sequence[str], rows: Rows, format: Format) -> None:
    if format == "jsonl":
        for row in rows:
            print(_json({column: row[column] for column in columns}))
    elif format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([csv_cell(row[column]) for column in columns] for row in rows)
    else:
        _print_table(columns, rows)


def _print_table(columns: Sequence[str], rows: Rows) -> None:
    from rich.cells import cell_len

    cells = ([_table_cell(row[column]) for column in columns] for row in rows)
    page, widths = [list(columns), *islice(cells, _ROWS_ALIGNED)], [0] * len(columns)
    while page:
        for n, column in enumerate(zip(*page, strict=True)):
            widths[n] = max(widths[n], min(60, max(map(cell_len, column))))
        for line in page:
            padded = (c + " " * (w - cell_len(c)) for c, w in zip(line, widths, strict=True))
            print("  ".join(padded).rstrip())
        page = list(islice(cells, _ROWS_ALIGNED))


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _table_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, dict):
        return " ".join(f"{key}={_table_cell(inner)}" for key, inner in value.items())
    return one_line(value) if isinstance(value, str) else csv_cell(value) or "-"
