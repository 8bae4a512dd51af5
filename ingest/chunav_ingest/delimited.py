"""Rows of CSV, with commas, tabs, semicolons or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from chunav_core.errors import ChunavError
from chunav_ingest.rows import (
    HEADER_SEARCH,
    MAX_LINE,
    BadRow,
    Header,
    Line,
    Names,
    Row,
    find_header,
    unreadable,
)

_ONE_COLUMN = "\x1f"  # a separator that no post holds, so that its commas stay in it
_RETURN = "\udc0d"  # stands in for a lone carriage return, at which `csv` would end the row
_DELIMITERS = ",\t;|"
_FILLED = re.compile(r'[^\s,;|"]')
_MAX_LINES_IN_ROW = 2_000
_MAX_LINES_IN_HEAD = 10_000  # blank ones too, as all are held while the header is sought
_INDEX_ROWS = 5  # as many rows with a field too many are no accident

_Record = tuple[int, list[str]] | BadRow

csv.field_size_limit(MAX_LINE)


def read_delimited(lines: Iterator[Line], required: Sequence[Names]) -> Iterator[Row | BadRow]:
    lines = (
        line._replace(text=line.text.replace("\r", _RETURN)) if "\r" in line.text else line
        for line in lines
    )
    head: list[Line] = []
    filled: list[int] = []  # positions in `head`
    for line in lines:
        if _FILLED.search(line.text):
            filled.append(len(head))
        if filled:
            head.append(line)
        if len(filled) == HEADER_SEARCH or len(head) == _MAX_LINES_IN_HEAD:
            break
    texts = [head[i].text.replace(_RETURN, " ") for i in filled]
    delimiter, header = _find_layout(texts, required)
    body = chain(head[filled[header.position] + 1 :], lines)
    records = _records(body, delimiter, len(header.keys))
    first = list(islice(records, HEADER_SEARCH))
    start = int(_has_bare_index(first, len(header.keys)))
    for record in chain(first, records):
        if isinstance(record, BadRow):
            yield record
            continue
        number, cells = record
        if _RETURN in "".join(cells):
            cells = [cell.replace(_RETURN, "\n") for cell in cells]
        if row := header.row(number, cells[start:]):
            yield row


def _has_bare_index(records: list[_Record], width: int) -> bool:
    """R and pandas can number the rows and leave that column out of the header altogether."""
    rows = [record[1] for record in records if not isinstance(record, BadRow) and any(record[1])]
    numbered = all(len(cells) == width + 1 and cells[0].isdigit() for cells in rows)
    return numbered and len(rows) >= _INDEX_ROWS and any(cells[-1] for cells in rows)


def _find_layout(texts: list[str], required: Sequence[Names]) -> tuple[str, Header]:
    layouts, errors = [], []
    # The likeliest separator goes first, since its error is the one to show.
    for delimiter in sorted(_DELIMITERS, key=lambda d: -sum(d in text for text in texts)):
        cells = [
            next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)) for text in texts
        ]
        try:
            layouts.append((delimiter, find_header(cells, required)))
        except ChunavError as error:
            errors.append(error)
    if not layouts:
        raise errors[0]
    # A lone word is the header only if no separator shows one just below it.
    delimiter, header = min(
        layouts,
        key=lambda found: (found[1].position + (len(found[1].keys) == 1), -len(found[1].keys)),
    )
    return delimiter if len(header.keys) > 1 else _ONE_COLUMN, header


def _records(lines: Iterator[Line], delimiter: str, width: int) -> Iterator[_Record]:
    """A stray quote costs one line: the lines that it swallowed are read again."""
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        size = 0
        while len(taken) < _MAX_LINES_IN_ROW and (size <= MAX_LINE or not taken):
            line = again.popleft() if again else next(lines, None)
            if line is None:
                return
            size = len(line.text) + (size if taken else 0)
            taken.append(line)
            yield line.text
            if taken and again:  # the quote is open, and the lines to come have failed to close one
                return

    def whole_row(line: Line) -> bool:
        # Much TSV is written with no quoting, so a quote there may be just a character.
        return delimiter == "\t" and line.text.count("\t") == width - 1

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=True
            ):
                if len(taken) > 1 and width > 2 and all(map(whole_row, taken)):
                    raise csv.Error
                if reason := next(filter(None, map(unreadable, taken)), None):
                    yield BadRow(taken[0].number, reason, "".join(line.text for line in taken))
                else:
                    yield taken[0].number, cells
                taken.clear()
            return
        except csv.Error:
            first = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            if reason := unreadable(first):
                yield BadRow(first.number, reason, first.text)
            elif len(cells := _with_backslashes(first.text, delimiter)) >= width:
                yield first.number, cells
            elif first.text.count('"') % 2 and not whole_row(first):
                yield BadRow(first.number, "a quote is opened and not closed", first.text)
            else:  # typed without escaping, as in: "Vote," she said
                yield (
                    first.number,
                    next(csv.reader([first.text], delimiter=delimiter, quoting=csv.QUOTE_NONE)),
                )


def _with_backslashes(text: str, delimiter: str) -> list[str]:
    """The cells, if a backslash escapes each quote within them, as R and Spark write it."""
    try:
        return next(csv.reader([text.replace('\\"', '""')], delimiter=delimiter, strict=True))
    except csv.Error:
        return []
