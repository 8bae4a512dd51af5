"""What each row of a file says, before its time and identity are settled."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec

from chunav_core.errors import ChunavError
from chunav_core.post import Deletion, Post
from chunav_ingest.formats import x_v2
from chunav_ingest.formats.cells import mend
from chunav_ingest.formats.exports import TEXT_NAMES, Export, Recogniser
from chunav_ingest.formats.markup import plain_text
from chunav_ingest.formats.tweets import issued_at
from chunav_ingest.head import take_head
from chunav_ingest.rows import BadRow, MissingColumn, Record, Row, missing_column
from chunav_ingest.tables import Progress, read_records

FIELDS = ("text", "id", "time", "author", "location", "geotag", "url")
_X_PAGE = {"includes", "__twarc", "matching_rules"}
_X_POST = {"author_id", "edit_history_tweet_ids", "edit_history_post_ids"}


class Draft(NamedTuple):
    """`parts` has a key for each field that the file has a column for."""

    row: Row | Record
    export: Export
    parts: dict[str, str]

    def rejected(self, reason: str) -> BadRow:
        content = msgspec.json.encode(self.row.values, enc_hook=str).decode()
        return BadRow(self.row.line, reason, content)


Item: TypeAlias = Draft | Post | Deletion | BadRow


def parse_columns(pairs: Sequence[str] | None) -> dict[str, str]:
    """From `FIELD=NAME`, as the user typed it."""
    columns = {}
    for pair in pairs or ():
        field, _, name = map(str.strip, pair.partition("="))
        field = field.lower().replace("created_at", "time")
        if field not in FIELDS or not name:
            raise ChunavError(f"--column {pair!r} is not FIELD=NAME for one of {', '.join(FIELDS)}")
        columns[field] = name
    return columns


class Drafts:
    """Iterates over a file. What needs no settling comes as a Post or a Deletion already."""

    def __init__(
        self, path: Path, columns: Mapping[str, str], on_progress: Progress | None = None
    ) -> None:
        self.exports: dict[str, str] = {}  # each one met, with its caution
        self.passed_over = 0  # notices, and attachments with no text
        self.has_times = False
        self._path, self._columns, self._on_progress = path, columns, on_progress
        self._recogniser = Recogniser(columns)
        self._page: dict[str, Any] | None = None
        self._included = x_v2.Included(None)

    def __iter__(self) -> Iterator[Item]:
        named = {"text": TEXT_NAMES} | {field: [name] for field, name in self._columns.items()}
        records = read_records(self._path, list(named.values()), self._on_progress)
        items = filter(None, map(self._item, records))
        try:
            head = take_head(items)
            drafts = [item for item in head if isinstance(item, Draft)]
            if drafts and not any(isinstance(item, Post) for item in head):
                self._check(drafts, named)
        except MissingColumn as error:
            cause = str(error).partition("; name that column")[0]
            raise ChunavError(f"{cause}; name it with --column FIELD=NAME") from None
        self.has_times = any("time" in draft.parts for draft in drafts)
        yield from chain(head, items)

    def _check(self, drafts: list[Draft], named: Mapping[str, list[str]]) -> None:
        for field, names in named.items():
            if not any(field in draft.parts for draft in drafts):
                raise MissingColumn(f"{self._path}: {missing_column(names, drafts[0].row.values)}")

    def _item(self, row: Row | Record | BadRow) -> Item | None:
        if isinstance(row, BadRow):
            return row
        if isinstance(row, Record) and not self._columns and (post := self._x_post(row)):
            self.exports["X API v2 or twarc2"] = ""
            return post
        export, parts = self._recogniser.read(row)
        if export.kind == "notice" or (export.kind == "message" and not parts.get("text")):
            self.passed_over += 1
            return None
        if export.name:
            self.exports[export.name] = export.caution
        if export.kind == "deletion":
            try:
                return Deletion(source=export.source, id=parts["id"])
            except ValueError as error:
                return Draft(row, export, parts).rejected(str(error))
        if export.kind == "post":
            mend(parts)
        if export.escaped_newlines:
            parts["text"] = parts.get("text", "").replace("\\n", "\n")
        if export.html:
            parts["text"] = plain_text(parts.get("text", ""))
        if parts.get("operation") == "update":
            parts["edited"] = parts["time"]
        if "utc_time" in parts and (parts["utc_time"] or "time" not in parts):
            parts["time"], parts["zone"] = parts["utc_time"], "UTC"
        return Draft(row, export, parts)

    def _x_post(self, record: Record) -> Post | None:
        """None also for one of X's that is malformed: it is then read, or rejected, as any row."""
        item, page = record.values, record.parent
        if isinstance(item.get("data"), dict):
            item, page = item["data"], item
        if "text" not in item:
            return None
        in_page = page is not None and "data" in page
        marked = "__twarc" in item or (in_page and not _X_PAGE.isdisjoint(page or ()))
        # Otherwise it may be anyone's table, with ids that are row numbers.
        alike = (in_page or isinstance(item.get("author"), dict)) and not _X_POST.isdisjoint(item)
        if not (marked or (alike and issued_at(str(item.get("id"))))):
            return None
        if page is not self._page:
            self._page, self._included = page, x_v2.Included(page and page.get("includes"))
        try:
            return x_v2.post_of(item, self._included)
        except ValueError:
            return None
