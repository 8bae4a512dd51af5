"""Posts from a file: an export that is recognised, or any table with a text column."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args
from zoneinfo import ZoneInfo

from chunav_core.errors import ChunavError
from chunav_core.post import MAX_FIELD, UNDATED, Deletion, Post
from chunav_ingest.drafts import Draft, Drafts
from chunav_ingest.formats.tweets import id_in_url, issued_at, issued_near, status_url, unescape
from chunav_ingest.identity import Identities
from chunav_ingest.rows import BadRow
from chunav_ingest.tables import Progress
from chunav_ingest.times import AmbiguousDate, DateOrder, order_shown, parse_time, parse_zone

_FIRST_ID = re.compile(r"\d{15,}")


class PostFile:
    """Iterates over a file's posts, deletions and bad rows. Then `notes` says what was assumed.

    `columns` names the column of any of `drafts.FIELDS`. Raises ChunavError, naming the file, if
    it cannot be read.
    """

    def __init__(
        self,
        path: Path,
        zone: ZoneInfo,
        date_order: DateOrder | None = None,
        on_progress: Progress | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        self.path = path
        self.notes: set[str] = set()
        self._zone = zone
        self._date_order = date_order
        self._on_progress = on_progress
        self._columns = columns or {}

    def __iter__(self) -> Iterator[Post | Deletion | BadRow]:
        drafts = Drafts(self.path, self._columns, self._on_progress)
        with closing(Identities()) as identities:
            for item in drafts:
                if not isinstance(item, Draft):
                    yield item
                    continue
                try:
                    yield self._post(item, identities, drafts.has_times)
                except ValueError as error:
                    yield item.rejected(str(error))
        for name, caution in drafts.exports.items():
            self.notes.add(f"read as {name}{caution and f'; {caution}'}")
        if drafts.passed_over:
            self.notes.add(f"passed over {drafts.passed_over} notices or attachments with no text")

    def _post(self, draft: Draft, identities: Identities, has_times: bool) -> Post:
        parts = draft.parts
        text, author, url = parts.get("text", ""), parts.get("author"), parts.get("url")
        if not text:
            raise ValueError("the text is empty")
        written = self._written_time(draft, has_times)
        source, post_id, fingerprint = identities.of(draft, text, written)
        if "&" in text and (source == "x" or (source == "file" and _is_tweet(draft, written))):
            text = unescape(text)
        issued = None
        if source == "x" and not fingerprint:
            issued = issued_at(post_id)
            url = url or status_url(author if author and author.isidentifier() else None, post_id)
        created_at = self._settle(written, issued)
        edited_at = self._settle(parse_time(parts["edited"])) if parts.get("edited") else None
        first = _FIRST_ID.search(parts.get("history", ""))
        if first and issued and first[0] != post_id:
            post_id, created_at, edited_at = first[0], issued_at(first[0]) or issued, created_at
        return Post(
            source=source if written or issued else UNDATED,
            id=post_id,
            fingerprint=fingerprint,
            text=text,
            created_at=created_at,
            edited_at=edited_at,
            author=_short(author),
            location=_short(parts.get("location")),
            geotag=_short(parts.get("geotag")),
            url=_short(url),
            repost_of=_short(parts.get("repost_of")),
        )

    def _written_time(self, draft: Draft, has_times: bool) -> datetime | None:
        text = draft.parts.get("time")
        if not text:
            if has_times or text is not None:
                raise ValueError("the time is empty")
            return None
        self._date_order = self._date_order or order_shown(text)
        try:
            time = parse_time(text, self._date_order)
        except AmbiguousDate as error:
            self._date_order = self._look_for_date_order() or self._likely_date_order(draft, error)
            time = parse_time(text, self._date_order)
        if time.tzinfo is None and (zone := draft.parts.get("zone")):
            return time.replace(tzinfo=parse_zone(zone))
        return time

    def _look_for_date_order(self) -> DateOrder | None:
        drafts = Drafts(self.path, self._columns) if self.path.is_file() else ()
        times = (draft.parts.get("time", "") for draft in drafts if isinstance(draft, Draft))
        return next(filter(None, map(order_shown, times)), None)

    def _likely_date_order(self, draft: Draft, error: AmbiguousDate) -> DateOrder:
        parts = draft.parts
        post_id = id_in_url(parts.get("url")) or parts.get("tweet_id") or parts.get("id", "")
        fitting = [
            o for o in get_args(DateOrder) if issued_near(post_id, parse_time(parts["time"], o))
        ]
        if len(fitting) == 1:
            self.notes.add(f"dates were read as {fitting[0]}, as the posts' ids on X show")
            return fitting[0]
        if draft.export.date_order is None:
            where = f"{self.path}, line {draft.row.line}"
            raise ChunavError(f"{where}: {error}; add --date-order dmy or mdy") from None
        self.notes.add("dates were read with the day first; if not so, add --date-order mdy")
        return draft.export.date_order

    def _settle(self, written: datetime | None, issued: datetime | None = None) -> datetime:
        if written is None:
            if issued is None:
                self.notes.add(
                    "no time column, so its posts carry the time of this import; "
                    "if it has one, add --column time=NAME"
                )
            return issued or datetime.now(UTC)
        if written.tzinfo:
            return written
        self.notes.add(f"times with no zone were read in {self._zone.key}")
        settled = written.replace(tzinfo=self._zone)
        if issued and settled.utcoffset() and 0 <= _seconds_after(issued, written) < 60:
            self.notes.add("its ids show that those times are in UTC; add --timezone UTC")
        return settled


def _is_tweet(draft: Draft, written: datetime | None) -> bool:
    """By a column such as `Retweets`, or by what is left of a rounded id."""
    named = any("tweet" in key.lower() for key in draft.row.values)
    return named or bool(written and issued_near(draft.parts.get("id", ""), written))


def _seconds_after(issued: datetime, written: datetime) -> float:
    return (issued - written.replace(tzinfo=UTC)).total_seconds()


def _short(cell: str | None) -> str | None:
    """An overlong detail is no reason to lose the post."""
    return cell[:MAX_FIELD] if cell else None
