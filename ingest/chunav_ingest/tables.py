"""Open a file of rows, recognising its format by its content."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from chunav_core.errors import ChunavError
from chunav_ingest.delimited import read_delimited
from chunav_ingest.formats import whatsapp
from chunav_ingest.head import take_head
from chunav_ingest.json_document import read_json_document
from chunav_ingest.json_lines import read_json_lines
from chunav_ingest.parquet import read_parquet
from chunav_ingest.rows import (
    MAX_LINE,
    BadRow,
    EmptyFile,
    Line,
    Names,
    Record,
    Row,
    has_column,
    missing_column,
)
from chunav_ingest.workbook import read_workbook

__all__ = ["BadRow", "Row", "read_records", "read_rows"]

Progress = Callable[[int], None]
Items = Iterator[Row | Record | BadRow]

MAX_COPIED = 4_000_000_000  # bytes of a workbook, zip or Parquet file that is unpacked to disk
_GZIP, _ZIP, _PARQUET, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_PACKED = re.compile(r"(?!__MACOSX/).*\.([ct]sv|txt|(nd)?jsonl?|xlsx|parquet)(\.gz)?", re.I)
_ENDS_IN_FEED = re.compile(rb"[^\r\n]*\r*\n")
_JSON_LIST = re.compile(r"\s*\[\s*([{\]]|$)")


def read_rows(
    path: Path, required: Sequence[Names], on_progress: Progress | None = None
) -> Iterator[Row | BadRow]:
    """Stream the rows of a CSV, JSON, JSON Lines, xlsx or Parquet file, compressed or not.

    `required` lists the columns that the file must have, each by the names it may go by. Read
    cells with `Row.get`, which ignores letter case and separators in a name. Blank rows and a
    title above the header are passed over. `on_progress` is told how many bytes have been read.
    Raises ChunavError, naming the file, if it cannot be read or lacks a column.
    """
    items = read_records(path, required, on_progress)
    rows = (item.flattened() if isinstance(item, Record) else item for item in items)
    head = take_head(rows)
    keys = dict.fromkeys(key for row in head if isinstance(row, Row) for key in row.values)
    for names in required:
        if keys and not has_column(keys, names):
            raise ChunavError(f"{path}: {missing_column(names, keys)}")
    yield from chain(head, rows)


def read_records(path: Path, required: Sequence[Names], on_progress: Progress | None) -> Items:
    """As `read_rows`, but objects stay nested, and only tables are checked for columns."""
    try:
        with path.open("rb") as file:
            for n, item in enumerate(_read(file, path.name, required)):
                if on_progress and n % 200 == 0 and file.seekable():
                    on_progress(file.tell())
                yield item
    except ChunavError as error:
        raise type(error)(f"{path}: {error}") from None
    except (BadZipFile, NotImplementedError, UnicodeDecodeError):  # as `zipfile` says it
        raise ChunavError(f"{path}: the workbook or zip file is damaged") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", "") or error
        raise ChunavError(f"cannot read {path}: {cause}") from None


def _read(file: Any, name: str, required: Sequence[Names], in_zip: bool = False) -> Items:
    stream: Any = gzip.GzipFile(fileobj=file) if file.peek(4).startswith(_GZIP) else file
    start = stream.peek(4)[:4]
    if start == _OLD_EXCEL:
        raise ChunavError("this is an xls or a locked workbook; save it as plain xlsx or CSV")
    if start not in (_ZIP, _PARQUET):
        # Where lines end in a line feed, a lone carriage return is part of a post.
        newline = "\n" if _ENDS_IN_FEED.match(stream.peek(4_096)) else None
        with io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline) as text:
            yield from _read_text(text, name, required)
    elif stream is file and not in_zip and file.seekable():
        yield from _read_indexed(file, name, required, in_zip)
    else:
        with TemporaryFile() as copy:
            while block := stream.read(1 << 20):
                copy.write(block)
                if copy.tell() > MAX_COPIED:
                    raise ChunavError("it unpacks to more than 4 GB; unpack it first")
            copy.seek(0)
            yield from _read_indexed(copy, name, required, in_zip)


def _read_indexed(file: IO[bytes], name: str, required: Sequence[Names], in_zip: bool) -> Items:
    """The formats that keep an index at their end."""
    if file.read(4) == _PARQUET:
        yield from read_parquet(file)
        return
    archive = ZipFile(file)
    # Python unpacks the other methods with no limit on memory.
    if any(one.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for one in archive.infolist()):
        raise ChunavError("it is packed in an unusual way; unzip it")
    if "xl/workbook.xml" in archive.namelist():
        yield from read_workbook(file, required)
        return
    members = [] if in_zip else sorted(filter(_PACKED.fullmatch, archive.namelist()))
    if not members:
        raise ChunavError("not an xlsx workbook, nor a zip file of posts")
    # The other files in a chat's zip are its attachments.
    for member in list(filter(whatsapp.CHAT_FILE.search, members)) or members:
        try:
            with archive.open(member) as packed:
                known_as = name if member.endswith("_chat.txt") else member
                yield from _read(packed, known_as, required, in_zip=True)
        except EmptyFile:
            continue
        except ChunavError as error:
            raise type(error)(f"{member}: {error}") from None
        except RuntimeError:
            raise ChunavError(f"{member} is locked or packed in an unusual way; unzip it") from None


def _read_text(text: IO[str], name: str, required: Sequence[Names]) -> Items:
    number = 1
    while (first := text.readline(MAX_LINE)).isspace():
        number += 1
    if not first:
        raise EmptyFile("the file is empty")
    if "\x00" in first:
        raise ChunavError("not UTF-8 text; save it as CSV UTF-8, JSON Lines or xlsx")
    is_object = first.lstrip().startswith("{")
    runs_on = len(first) == MAX_LINE or first.rstrip().endswith(("{", "[", ","))
    lines = _lines(text, first, number)
    if _JSON_LIST.match(first) or (is_object and runs_on):
        yield from read_json_document(chain([first], iter(lambda: text.read(65_536), "")), required)
    elif is_object:
        yield from read_json_lines(lines, required)
    elif whatsapp.HEADING.match(first):
        yield from whatsapp.read_chat(lines, name)
    else:
        yield from read_delimited(lines, required)


def _lines(text: IO[str], line: str, start: int) -> Iterator[Line]:
    for number in count(start):
        if not line:
            return
        if line.endswith("\r\n"):
            yield Line(number, line.rstrip("\r\n") + "\n")
        elif len(line) < MAX_LINE or line.endswith("\n"):
            yield Line(number, line)
        else:
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
            yield Line(number, "\n", too_long=True)
        line = text.readline(MAX_LINE)
