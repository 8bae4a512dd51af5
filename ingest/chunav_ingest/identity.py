"""Which post a row is. In doubt two rows are two posts, and a row read again is the same one."""

import re
import sqlite3
from datetime import datetime
from typing import NamedTuple

from chunav_core.errors import ChunavError
from chunav_core.post import digest
from chunav_ingest.drafts import Draft
from chunav_ingest.formats.cells import EXPONENT
from chunav_ingest.formats.tweets import has_clock, id_in_url, shows_time
from chunav_ingest.rows import Record

# A spreadsheet keeps 15 digits, and then writes zeros.
_ZEROED = re.compile(r"\d{15}0{1,5}|\d{16,20}\.0+")
_LONG_NUMBER = re.compile(r"\d{15,20}")
_ROW_NUMBER = re.compile(r"\d{1,8}")


class Identity(NamedTuple):
    source: str
    id: str
    fingerprint: str = ""


class Identities:
    """For the rows of one file, in order. `written` is the time before any zone is assumed."""

    def __init__(self) -> None:
        # A temporary database, so that memory stays flat however long the file.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (key TEXT PRIMARY KEY, n INT) WITHOUT ROWID")

    def of(self, draft: Draft, text: str, written: datetime | None) -> Identity:
        parts, source = draft.parts, draft.export.source
        given, scope = parts.get("id", ""), parts.get("scope")
        typed = source != "file" and isinstance(draft.row, Record)  # so never in a spreadsheet
        rounded = bool(EXPONENT.fullmatch(given) or (not typed and _ZEROED.fullmatch(given)))
        usable = bool(given) and not rounded
        if source != "file" and usable and scope != "":
            if scope:
                return Identity(source, f"{scope}:{given}")
            if typed or not _ROW_NUMBER.fullmatch(given):
                return Identity(source, given)
        if source in ("file", "x") and (tweet := _tweet_id(parts, rounded, written)):
            return Identity("x", tweet)
        if usable and _LONG_NUMBER.fullmatch(given):
            return Identity(source, given, digest(text))
        moment = written.timestamp() if written and written.tzinfo else written
        author = parts.get("author")
        others = (parts.get(field) or None for field in ("author", "location", "url", "scope"))
        fingerprint = digest(text, str(moment), *others)
        if not usable and not (rounded and author and written and written.second):
            # With nothing to say otherwise, a row that repeats another is a post of its own.
            fingerprint = digest(fingerprint, str(self._count(fingerprint)))
        return Identity(source, given or fingerprint[:16], fingerprint)

    def _count(self, key: str) -> int:
        upsert = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET n = n + 1 RETURNING n"
        try:
            return int(self._seen.execute(upsert, (key,)).fetchone()[0])
        except sqlite3.OperationalError as error:
            raise ChunavError(f"cannot use the temporary folder: {error}") from None

    def close(self) -> None:
        self._seen.close()


def _tweet_id(parts: dict[str, str], rounded: bool, written: datetime | None) -> str | None:
    """The row's id on X, where its link or its time bears that out."""
    given, linked = parts.get("id", ""), id_in_url(parts.get("url"))
    # The link may be to a tweet that this one quotes, so a time of day has the last word.
    recovered = linked and rounded and not has_clock(written) and _rounds_to(linked, given)
    if linked and (linked == given or recovered):
        return linked
    exact = (one for one in (given, parts.get("tweet_id")) if one and not _ZEROED.fullmatch(one))
    return next(
        (one for one in (*exact, linked) if one and written and shows_time(one, written)), None
    )


def _rounds_to(exact: str, rounded: str) -> bool:
    return abs(float(rounded.replace(",", ".")) - int(exact)) <= int(exact) / 100
