"""A file of `time,series,posts,flagged` in five-minute buckets."""

import re
from array import array
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from chunav_core.errors import ChunavError
from chunav_core.post import EARLIEST, LATEST
from chunav_core.text import normalise
from chunav_ingest.tables import BadRow, Row, read_rows
from chunav_ingest.times import AmbiguousDate, DateOrder, order_shown, parse_time
from chunav_store.writing.rollups import BUCKET_SECONDS
from chunav_stream.alerts.detector import Counts

MOST_SERIES, MOST_ROWS = 10_000, 20_000_000
_TIME = ("time", "5min", "timestamp", "bucket")
_COLUMNS = [_TIME, ("series",), ("posts",), ("flagged",)]
# Whole numbers, plain or grouped in the western or Indian way. 1.000 is neither 1 nor 1,000.
_COUNT = re.compile(r"(\d{1,12}|[1-9]\d{0,2}(?:[,'\s]\d{2,3}){0,3}[,'\s]\d{3})(?:[.,]00?)?")


def read_counts(path: Path, zone: ZoneInfo, order: DateOrder | None = None) -> Counts:
    """Raises ChunavError at the first row that is wrong, since a gap would change the result."""
    names: dict[str, tuple[int, str]] = {}  # each series' number, and its first spelling
    cells = array("q")
    for row in read_rows(path, _COLUMNS):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.reason)
            name, time = _cell(row, "series"), _cell(row, *_TIME)
            try:
                bucket = _bucket(time, zone, order)
            except AmbiguousDate as error:
                if not (order := _date_order(path)):
                    raise ValueError(f"{error}; add --date-order dmy or mdy") from None
                bucket = _bucket(time, zone, order)
            posts, flagged = _count(_cell(row, "posts")), _count(_cell(row, "flagged"))
            if flagged > posts:
                raise ValueError(f"{flagged:,} flagged is more than the {posts:,} posts")
        except ValueError as error:
            raise ChunavError(f"{path}, line {row.line}: {error}") from None
        series, _ = names.setdefault(_folded(name), (len(names), name))
        cells.extend((row.line, series, bucket, posts, flagged))
        if len(names) > MOST_SERIES or len(cells) > 5 * MOST_ROWS:
            raise ChunavError(f"{path} has over {MOST_SERIES:,} series or {MOST_ROWS:,} rows")
    if not cells:
        raise ChunavError(f"{path} has no counts")
    table = np.frombuffer(cells, dtype=np.int64).reshape(-1, 5)
    return Counts([name for _, name in names.values()], *_without_repeats(path, table)[:, 1:].T)


def _without_repeats(path: Path, table: np.ndarray) -> np.ndarray:
    table = table[np.lexsort((table[:, 1], table[:, 2]))]
    same = table[1:] == table[:-1]
    repeats = same[:, 1:3].all(1)
    for row in np.flatnonzero(repeats & ~same[:, 3:].all(1))[:1]:
        lines = f"lines {table[row, 0]} and {table[row + 1, 0]}"
        raise ChunavError(f"{path}, {lines}: two counts for one series in the same five minutes")
    return table[np.append(True, ~repeats)]


def _cell(row: Row, *names: str) -> str:
    if value := row.get(*names):
        return value
    raise ValueError(f"`{names[0]}` is empty")


@lru_cache(maxsize=MOST_SERIES)
def _folded(name: str) -> str:
    return " ".join(normalise(name).casefold().split())


@lru_cache(maxsize=65_536)
def _bucket(text: str, zone: ZoneInfo, order: DateOrder | None) -> int:
    time = parse_time(text, order)
    time = time.replace(tzinfo=time.tzinfo or zone)
    if not EARLIEST <= time < LATEST:
        raise ValueError(f"the year {time.year} is not between 2000 and 2099")
    return round(time.timestamp()) // BUCKET_SECONDS * BUCKET_SECONDS


@lru_cache(maxsize=4096)
def _count(text: str) -> int:
    if match := _COUNT.fullmatch(text):
        return int(re.sub(r"\D", "", match[1]))
    raise ValueError(f"{text[:40]!r} is not a count, such as 0 or 1200")


def _date_order(path: Path) -> DateOrder | None:
    rows = read_rows(path, _COLUMNS) if path.is_file() else ()
    times = (row.get(*_TIME) or "" for row in rows if isinstance(row, Row))
    return next(filter(None, map(order_shown, times)), None)
