"""Reading each new or edited post, and keeping those that had a phrase."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import uuid4

import sqlalchemy as sa

from chunav_core.post import UNDATED
from chunav_core.settings.alerts import Kind
from chunav_core.watch import Match
from chunav_store.alerts.alarming_posts import TOLD_COLUMNS
from chunav_store.database import Database, among, insert
from chunav_store.schema.alerts import alert_checks, phrase_hits
from chunav_store.schema.posts import posts

PAGE = 5_000
_CHECK = "phrases"
_AGAIN = "phrases again "  # starts the name of a check whose cursor lists posts to read once more
_LONGEST_WRITE = timedelta(minutes=10)
_MOST_GAPS = 100
_ENDLESS = 2**62


class _Gap(NamedTuple):
    """Values of `seq` not yet read. A number can be taken long before its post is committed."""

    first: int
    last: int
    noticed: float  # Unix time


def search_again(connection: sa.Connection, seqs: Sequence[int]) -> None:
    """Have a scan read these posts, whose text has changed with no `edited_at` to show it."""
    if seqs:
        check = {"name": _AGAIN + uuid4().hex, "checked_at": datetime.now(UTC), "cursor": seqs}
        connection.execute(alert_checks.insert().values(check))


def scan_posts(
    database: Database, find: Callable[[str], Match | None], since: datetime, now: datetime
) -> bool:
    """Search a page of unread posts, and the latest edits. True if more may wait.

    Text that was written before `since`, or at a time unknown, is passed over.
    """
    gaps, last_scan = _place(database, since, now)
    is_fresh = sa.func.coalesce(posts.c.edited_at, posts.c.created_at) >= since
    texts = sa.select(posts.c.seq, sa.case((is_fresh & (posts.c.source != UNDATED), posts.c.text)))
    # An edit keeps its post's `seq`, so edits are found by when they were stored.
    edits = texts.where(posts.c.edited_at.is_not(None), is_fresh)
    rows = database.rows(edits.where(posts.c.stored_at >= last_scan - _LONGEST_WRITE))
    asked = alert_checks.select().where(alert_checks.c.name.startswith(_AGAIN))
    if again := database.rows(asked.order_by(alert_checks.c.checked_at.desc()).limit(1)):
        with database.transaction() as connection:
            rows += connection.execute(texts.where(among(connection, posts.c.seq, again[0].cursor)))
    left = []
    for gap in gaps:
        query = texts.where(posts.c.seq.between(gap.first, gap.last))
        found = database.rows(query.order_by(posts.c.seq).limit(PAGE))
        rows += found
        left += _without(gap, [seq for seq, _ in found], now)
    if len(left) > _MOST_GAPS:  # reading a post twice costs only time
        left = [_Gap(left[0].first, left[-2].last, min(gap.noticed for gap in left)), left[-1]]
    hits = {  # a new post may be among the edits too
        seq: {"seq": seq, "found_at": now, **match._asdict()}
        for seq, text in rows
        if text and (match := find(text))
    }
    if rows or again:
        with database.transaction() as connection:
            place = {"checked_at": now, "cursor": [list(gap) for gap in left]}
            saving = insert(connection, alert_checks).values(name=_CHECK, **place)
            connection.execute(saving.on_conflict_do_update(index_elements=["name"], set_=place))
            if hits:
                connection.execute(_adding_hits(connection), [*hits.values()])
            if again:
                connection.execute(alert_checks.delete().filter_by(name=again[0].name))
    return bool(again) or left[-1].first - gaps[-1].first >= PAGE


def recent_hits(database: Database, kind: Kind, since: datetime) -> list[Any]:
    """Posts with their `phrase` and `found_at`, in the order in which they were found."""
    query = sa.select(*phrase_hits.c["phrase", "found_at"], *TOLD_COLUMNS)
    query = query.join_from(phrase_hits, posts, posts.c.seq == phrase_hits.c.seq)
    query = query.where(phrase_hits.c.kind == kind, phrase_hits.c.found_at >= since)
    return database.rows(query.order_by(phrase_hits.c.found_at, posts.c.seq))


def _adding_hits(connection: sa.Connection) -> sa.Executable:
    """A post is a hit once, unless an edit makes it a call to violence."""
    adding = insert(connection, phrase_hits)
    return adding.on_conflict_do_update(
        index_elements=["seq"],
        set_={name: adding.excluded[name] for name in ("kind", "phrase", "found_at")},
        where=(adding.excluded.kind == "violence") & (phrase_hits.c.kind != "violence"),
    )


def _place(database: Database, since: datetime, now: datetime) -> tuple[list[_Gap], datetime]:
    """What is unread, and when a scan last read anything."""
    for check in database.rows(alert_checks.select().filter_by(name=_CHECK)):
        *gaps, rest = (_Gap(*gap) for gap in check.cursor)
        # By the last scan's clock: a post may have filled a gap while no one was looking.
        oldest = (check.checked_at - _LONGEST_WRITE).timestamp()
        return [*(gap for gap in gaps if gap.noticed > oldest), rest], check.checked_at
    old = sa.select(posts.c.seq).where(posts.c.stored_at < since).order_by(posts.c.stored_at.desc())
    start = max((seq for (seq,) in database.rows(old.limit(1))), default=0)
    return [_Gap(start + 1, _ENDLESS, now.timestamp())], since


def _without(gap: _Gap, read: list[int], now: datetime) -> list[_Gap]:
    noticed = now.timestamp() if gap.last == _ENDLESS else gap.noticed
    edges = zip([gap.first - 1, *read], [*read, gap.last + 1], strict=True)
    return [_Gap(low + 1, high - 1, noticed) for low, high in edges if high - low > 1]
