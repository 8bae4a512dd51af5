"""Rows of an Excel workbook."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZipFile

from chunav_core.errors import ChunavError
from chunav_ingest.rows import HEADER_SEARCH, BadRow, Names, Row, cell_text, find_header

MAX_UNPACKED = 1_000_000_000  # bytes
MAX_ROWS = 1_048_576  # of a sheet, as in Excel


def read_workbook(stream: IO[bytes], required: Sequence[Names]) -> Iterator[Row | BadRow]:
    """The rows of every sheet that has the required columns."""
    from openpyxl import load_workbook

    if sum(part.file_size for part in ZipFile(stream).infolist()) > MAX_UNPACKED:
        raise ChunavError("the workbook unpacks to more than 1 GB; save it as CSV")
    try:
        yield from _sheets(load_workbook(stream, read_only=True, data_only=True), required)
    except (ChunavError, MemoryError):
        raise
    except Exception:  # openpyxl has no error of its own, and lets any of Python's through
        raise ChunavError("the workbook is damaged") from None


def _sheets(workbook: Any, required: Sequence[Names]) -> Iterator[Row | BadRow]:
    errors = []
    for sheet in workbook.worksheets:
        filled = _filled_rows(sheet)
        head = list(islice(filled, HEADER_SEARCH))
        try:
            header = find_header([cells for _, cells in head], required)
        except ChunavError as error:
            errors.append(error)
            continue
        body = chain(head[header.position + 1 :], filled)
        yield from filter(None, (header.row(number, cells) for number, cells in body))
    if errors and len(errors) == len(workbook.worksheets):
        raise errors[0]


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers record too small a range
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise ChunavError(f"a sheet has more than {MAX_ROWS:,} rows; save it as CSV")
        if values and any(cells := list(map(_text, values))):
            yield number, cells


def _text(value: Any) -> str:
    """openpyxl leaves a carriage return as Excel escapes it."""
    return cell_text(value).replace("_x000D_\n", "\n").replace("_x000D_", "\n")
