"""Open a file of rows, recognising its format by its content."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import IO

from chunav_core.errors import ChunavError
from chunav_ingest.delimited import read_delimited
from chunav_ingest.json_lines import read_json_lines
from chunav_ingest.rows import MAX_LINE, BadRow, Line, Names, Row
from chunav_ingest.workbook import read_workbook

__all__ = ["BadRow", "Row", "read_rows"]


def read_rows(
    path: Path, required: Sequence[Names], on_progress: Callable[[int], None] | None = None
) -> Iterator[Row | BadRow]:
    """Stream the rows of a CSV, JSON Lines or xlsx file, gzipped or not.

    `required` lists the columns that the file must have, each by the names it may go by. Read
    cells with `Row.get`, which ignores letter case and separators in a name. Blank rows and a
    title above the header are passed over. `on_progress` is told how many bytes have been read.
    Raises ChunavError, naming the file, if it cannot be read or lacks a column.
    """
    try:
        with path.open("rb") as file:
            for n, row in enumerate(_read(file, required)):
                if on_progress and n % 200 == 0 and file.seekable():
                    on_progress(file.tell())
                yield row
    except ChunavError as error:
        raise ChunavError(f"{path}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise ChunavError(
            f"cannot read {path}: {getattr(error, 'strerror', '') or error}"
        ) from None


def _read(file: io.BufferedReader, required: Sequence[Names]) -> Iterator[Row | BadRow]:
    if file.peek().startswith(b"PK\x03\x04"):
        yield from read_workbook(file, required)
        return
    stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(b"\x1f\x8b") else file
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape") as text:
        lines = _lines(text)
        first = next((line for line in lines if line.too_long or line.text.strip()), None)
        if first is None:
            raise ChunavError("the file is empty")
        if "\x00" in first.text:
            raise ChunavError("not UTF-8 text; save it as CSV UTF-8, JSON Lines or xlsx")
        start = "".join(first.text[:100].split())
        if start in ("[", "{") or start.startswith("[{"):
            raise ChunavError("this is one JSON document; save it as JSON Lines, a post to a line")
        reader = read_json_lines if start.startswith("{") else read_delimited
        yield from reader(chain([first], lines), required)


def _lines(text: IO[str]) -> Iterator[Line]:
    for number in count(1):
        line = text.readline(MAX_LINE)
        if not line:
            return
        if len(line) < MAX_LINE or line.endswith("\n"):
            yield Line(number, line)
            continue
        while line and not line.endswith("\n"):
            line = text.readline(MAX_LINE)
        yield Line(number, "\n", too_long=True)
