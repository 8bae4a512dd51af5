"""Posts from a file of rows."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from chunav_core.errors import ChunavError
from chunav_core.post import Post, digest
from chunav_ingest.rows import BadRow, Row, has_column
from chunav_ingest.tables import read_rows
from chunav_ingest.times import AmbiguousDate, DateOrder, order_shown, parse_time

TEXT = (
    "full_text",
    "text",
    "raw_content",
    "tweet",
    "tweet_text",
    "post_text",
    "content",
    "body",
    "message",
    "comment",
    "post",
    "caption",
)
ID = ("id_str", "id", "tweet_id", "post_id", "status_id", "message_id", "comment_id", "_id")
TIME = (
    "created_at",
    "creation_time",
    "created",
    "published_at",
    "posted_at",
    "datetime",
    "timestamp",
)
AUTHOR = (
    "author",
    "username",
    "screen_name",
    "user",
    "author.username",
    "user.screen_name",
    "user.username",
    "author_id",
    "user_id",
)
LOCATION = ("location", "user_location", "author_location")
GEOTAG = ("geotag", "geo.full_name", "place.full_name", "place_name")
URL = ("url", "link", "permalink")

# Platforms issue ids this long. A spreadsheet rounds one until it ends in zeros or an exponent.
_PLATFORM_ID = re.compile(r"[1-9]\d{14,19}(?<!00)")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+|\d{14,}00(?:\.0)?")


class PostFile:
    """Iterates over a file's posts and bad rows. Afterwards, `notes` says what was assumed."""

    def __init__(
        self,
        path: Path,
        zone: ZoneInfo,
        date_order: DateOrder | None = None,
        on_progress: Callable[[int], None] | None = None,
    ) -> None:
        self.path = path
        self.notes: set[str] = set()
        self._zone = zone
        self._date_order = date_order
        self._on_progress = on_progress

    def __iter__(self) -> Iterator[Post | BadRow]:
        with closing(_Occurrences()) as occurrences:
            for row in read_rows(self.path, [TEXT], self._on_progress):
                try:
                    yield row if isinstance(row, BadRow) else self._post(row, occurrences)
                except ValueError as error:
                    yield BadRow(row.line, str(error))

    def _post(self, row: Row, occurrences: "_Occurrences") -> Post:
        text, author, written = row.get(*TEXT) or "", row.get(*AUTHOR), self._written_time(row)
        post_id = row.get(*ID)
        fingerprint = ""
        if not (post_id and _PLATFORM_ID.fullmatch(post_id)):
            # Taken before a zone is assumed, so that another --timezone adds no second copy.
            moment = written.timestamp() if written and written.tzinfo else written
            fingerprint = digest(text, author, str(moment))
            if not post_id or _ROUNDED_ID.fullmatch(post_id):
                # With no id to say otherwise, a row that repeats another is a post of its own.
                fingerprint = digest(fingerprint, str(occurrences.count(fingerprint)))
        return Post(
            source="file",
            id=post_id or fingerprint[:16],
            fingerprint=fingerprint,
            text=text,
            created_at=self._settle(written),
            author=author,
            location=row.get(*LOCATION),
            geotag=row.get(*GEOTAG),
            url=row.get(*URL),
        )

    def _written_time(self, row: Row) -> datetime | None:
        text = _time_cell(row)
        if text is None:
            if has_column(row.values, (*TIME, "date", "time")):
                raise ValueError("the time is empty")
            return None
        self._date_order = self._date_order or order_shown(text)
        try:
            return parse_time(text, self._date_order)
        except AmbiguousDate as error:
            self._date_order = self._look_for_date_order()
            if self._date_order is None:
                raise ChunavError(
                    f"{self.path}, line {row.line}: {error}; add --date-order dmy or mdy"
                ) from None
            return parse_time(text, self._date_order)

    def _look_for_date_order(self) -> DateOrder | None:
        rows = read_rows(self.path, [TEXT]) if self.path.is_file() else ()
        orders = (order_shown(_time_cell(row) or "") for row in rows if isinstance(row, Row))
        return next(filter(None, orders), None)

    def _settle(self, written: datetime | None) -> datetime:
        if written is None:
            self.notes.add("no created_at column, so its posts carry the time of this import")
            return datetime.now(UTC)
        if written.tzinfo is None:
            self.notes.add(f"times with no zone were read in {self._zone.key}")
            return written.replace(tzinfo=self._zone)
        return written


def _time_cell(row: Row) -> str | None:
    if whole := row.get(*TIME):
        return whole
    date, time = row.get("date"), row.get("time")
    if date and time and ":" not in date.removesuffix(" 00:00:00"):
        return f"{date.removesuffix(' 00:00:00')} {time}"
    return date or time


class _Occurrences:
    """Counts keys in a temporary database, so that memory stays flat however long the file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE seen (key TEXT PRIMARY KEY, n INT) WITHOUT ROWID")

    def count(self, key: str) -> int:
        upsert = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET n = n + 1 RETURNING n"
        return int(self._database.execute(upsert, (key,)).fetchone()[0])

    def close(self) -> None:
        self._database.close()
