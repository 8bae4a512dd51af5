"""The selected posts, as a file."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count, islice
from typing import IO, Any, Literal
from zoneinfo import ZoneInfo

import msgspec

from chunav_store.cells import csv_cell
from chunav_store.database import Database
from chunav_store.questions.listing import ListedPost, all_posts
from chunav_store.questions.selection import Selection

ExportFormat = Literal["csv", "xlsx", "jsonl", "parquet"]
MEDIA_TYPES: dict[ExportFormat, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
}
_Rows = Iterator[Mapping[str, Any]]
_IDS = ("key", "id", "author", "message")
# What Excel would round, strip of its zeros, or turn into a date.
_ALTERED_BY_EXCEL = re.compile(r"(?![1-9]\d{0,10}$)\d[\d.,:/ -]*(?:e\d+)?", re.IGNORECASE)
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767  # Excel's limits, less the header
_ROW_GROUP = 20_000


def export_posts(
    database: Database,
    selection: Selection,
    stream: IO[bytes],
    format: ExportFormat,
    *,
    identities: bool,
    zone: ZoneInfo,
    grouped: bool = False,
) -> int:
    """Write the rows that `find_posts` lists, and say how many. The stream is left open."""
    columns = post_columns(identities=identities, grouped=grouped)
    written = count()
    listed = all_posts(database, selection, identities=identities, grouped=grouped)
    rows = (post_row(post, columns, zone) for post, _ in zip(listed, written, strict=False))
    _WRITERS[format](stream, columns, rows, zone)
    return next(written)


def post_columns(*, identities: bool, grouped: bool = False) -> list[str]:
    """What users are given of a post. `text` comes last."""
    hidden = {"seq", "text", *([] if grouped else ["copies"])}
    hidden |= set() if identities else {"url", "location", "geotag"}
    return [*(name for name in ListedPost._fields if name not in hidden), "text"]


def post_row(post: ListedPost, columns: list[str], zone: ZoneInfo) -> dict[str, Any]:
    return {name: getattr(post, name) for name in columns} | {
        "created_at": post.created_at.astimezone(zone),
        "deleted_at": post.deleted_at and post.deleted_at.astimezone(zone),
    }


def arrow_schema(columns: list[str], zone: ZoneInfo) -> Any:
    """The type of each column of `post_row`, even where all its values are null."""
    import pyarrow as pa

    types = {
        **dict.fromkeys(("created_at", "deleted_at"), pa.timestamp("us", zone.key)),
        **dict.fromkeys(("hate", "identity_hate", "fake"), pa.bool_()),
        **dict.fromkeys(("hate_score", "identity_score", "fake_score"), pa.float64()),
        **dict.fromkeys(("topic", "copies"), pa.int64()),
        "actors": pa.list_(pa.string()),
    }
    return pa.schema((name, types.get(name, pa.string())) for name in columns)


def _write_csv(stream: IO[bytes], columns: list[str], rows: _Rows, zone: ZoneInfo) -> None:
    def cell(name: str, value: Any) -> str:
        if name in _IDS and value and _ALTERED_BY_EXCEL.fullmatch(value):
            return f"'{value}"
        return csv_cell(_flat(value))

    # Excel needs the byte order mark to read Hindi and Tamil.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    try:
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows([cell(*item) for item in row.items()] for row in rows)
    finally:
        text.detach()


def _write_jsonl(stream: IO[bytes], columns: list[str], rows: _Rows, zone: ZoneInfo) -> None:
    stream.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def _write_parquet(stream: IO[bytes], columns: list[str], rows: _Rows, zone: ZoneInfo) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    schema = arrow_schema(columns, zone)
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _write_xlsx(stream: IO[bytes], columns: list[str], rows: _Rows, zone: ZoneInfo) -> None:
    from xlsxwriter import Workbook

    options = dict.fromkeys(("constant_memory", "remove_timezone", "use_zip64"), True)
    with Workbook(stream, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:

        def add_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(columns) - 1, 20)
            sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
            return sheet

        sheet = add_sheet()
        for number, row in enumerate(rows):
            if number and not number % _SHEET_ROWS:
                sheet = add_sheet()
            *values, text = map(_flat, row.values())
            # A text too long for its cell runs on into the next.
            values += (
                text[n : n + _CELL_CHARACTERS] for n in range(0, len(text), _CELL_CHARACTERS)
            )
            for column, value in enumerate(values):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(number % _SHEET_ROWS + 1, column, value)


def _flat(value: Any) -> Any:
    return " ".join(value) if isinstance(value, list) else value


_WRITERS: dict[ExportFormat, Callable[[IO[bytes], list[str], _Rows, ZoneInfo], None]] = {
    "csv": _write_csv,
    "xlsx": _write_xlsx,
    "jsonl": _write_jsonl,
    "parquet": _write_parquet,
}
