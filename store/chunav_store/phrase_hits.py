"""Reading each new post once, and keeping those that had a phrase."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from chunav_core.settings.alerts import Kind
from chunav_core.watch import Match
from chunav_store.alarming_posts import TOLD_COLUMNS
from chunav_store.database import Database, insert
from chunav_store.schema.alerts import alert_checks, phrase_hits
from chunav_store.schema.posts import posts

PAGE = 5_000
_CHECK = "phrases"
_LONGEST_WRITE = timedelta(minutes=10)
_MOST_GAPS = 100
_ENDLESS = 2**62


class _Gap(NamedTuple):
    """Values of `seq` not yet read. A number can be taken long before its post is committed."""

    first: int
    last: int
    noticed: float  # Unix time


def scan_posts(
    database: Database, find: Callable[[str], Match | None], since: datetime, now: datetime
) -> bool:
    """Search a page of unread posts, but none written before `since`. True if more may wait."""
    gaps = _gaps(database, since, now)
    fresh_text = sa.case((posts.c.created_at >= since, posts.c.text))
    rows: list[Any] = []
    left = []
    for gap in gaps:
        query = sa.select(posts.c.seq, fresh_text).where(posts.c.seq.between(gap.first, gap.last))
        found = database.rows(query.order_by(posts.c.seq).limit(PAGE))
        rows += found
        left += _without(gap, [seq for seq, _ in found], now)
    if len(left) > _MOST_GAPS:  # reading a post twice costs only time
        left = [_Gap(left[0].first, left[-2].last, min(gap.noticed for gap in left)), left[-1]]
    hits = [
        {"seq": seq, "found_at": now, **match._asdict()}
        for seq, text in rows
        if text and (match := find(text))
    ]
    if rows:
        with database.transaction() as connection:
            place = {"checked_at": now, "cursor": [list(gap) for gap in left]}
            saving = insert(connection, alert_checks).values(name=_CHECK, **place)
            connection.execute(saving.on_conflict_do_update(index_elements=["name"], set_=place))
            if hits:
                connection.execute(insert(connection, phrase_hits).on_conflict_do_nothing(), hits)
    return left[-1].first - gaps[-1].first >= PAGE


def recent_hits(database: Database, kind: Kind, since: datetime) -> list[Any]:
    """Posts with their `phrase` and `found_at`, in the order in which they were found."""
    query = sa.select(*phrase_hits.c["phrase", "found_at"], *TOLD_COLUMNS)
    query = query.join_from(phrase_hits, posts, posts.c.seq == phrase_hits.c.seq)
    query = query.where(phrase_hits.c.kind == kind, phrase_hits.c.found_at >= since)
    return database.rows(query.order_by(phrase_hits.c.found_at, posts.c.seq))


def _gaps(database: Database, since: datetime, now: datetime) -> list[_Gap]:
    for (cursor,) in database.rows(sa.select(alert_checks.c.cursor).filter_by(name=_CHECK)):
        *gaps, rest = (_Gap(*gap) for gap in cursor)
        return [*(gap for gap in gaps if gap.noticed > (now - _LONGEST_WRITE).timestamp()), rest]
    old = sa.select(posts.c.seq).where(posts.c.stored_at < since).order_by(posts.c.stored_at.desc())
    start = max((seq for (seq,) in database.rows(old.limit(1))), default=0)
    return [_Gap(start + 1, _ENDLESS, now.timestamp())]


def _without(gap: _Gap, read: list[int], now: datetime) -> list[_Gap]:
    noticed = now.timestamp() if gap.last == _ENDLESS else gap.noticed
    edges = zip([gap.first - 1, *read], [*read, gap.last + 1], strict=True)
    return [_Gap(low + 1, high - 1, noticed) for low, high in edges if high - low > 1]
