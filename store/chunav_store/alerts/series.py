"""The series that are watched for spikes, and their five-minute counts.

A series is `overall`, `identity`, `state:IN-BR`, `target:community`, `actor:NAME` or `topic:7`.
A state, actor or topic is judged on its own posts, so that more talk of it is not a spike.
Identity hate and each target are judged on all posts. Undated posts are in no series.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from chunav_core.post import UNDATED
from chunav_core.verdict import TARGETS
from chunav_store.authors import ACCOUNT
from chunav_store.database import Database
from chunav_store.schema.posts import actor_rollups, posts, rollups

FLAGS_PER_ACCOUNT = 2  # that count in one hour
_OF_ALL_POSTS = ("overall", "identity", *(f"target:{target}" for target in TARGETS))
SERIES_COLUMNS = posts.c["state", "topic", "actors", "target", "identity_hate"]


def flagged_in(post: Any) -> list[str]:
    """The series in which a flagged post, given by its `SERIES_COLUMNS`, counts as flagged."""
    identity = ["identity"] if post.identity_hate else []
    return ["overall", f"target:{post.target}", *identity, *_own_series(post)]


def series_counts(database: Database, since: int, until: int) -> dict[tuple[str, int], list[int]]:
    """Judged and flagged posts by series and bucket, less any account's repeats.

    `since` and `until` are Unix times, and `since` starts an hour.
    """
    # Repeats first, so that a post written in between is never taken away without being added.
    repeats = _repeats(database, since, until)
    counts: defaultdict[tuple[str, int], list[int]] = defaultdict(lambda: [0, 0])
    for series, bucket, judged, flagged in _rolled_up(database, since, until):
        counts[series, bucket] = [int(judged), int(flagged)]
    for post in repeats:
        hit = flagged_in(post)
        for series in (*_OF_ALL_POSTS, *_own_series(post)):
            judged, flagged = counts[series, post.bucket]
            judged = max(judged - 1, 0)  # an edit in between may have moved it
            counts[series, post.bucket] = [judged, min(max(flagged - (series in hit), 0), judged)]
    return counts


def totals(database: Database, since: int, until: int) -> list[int]:
    """The judged, the flagged and the identity hate."""
    sums = sa.select(*map(sa.func.sum, rollups.c["judged", "flagged", "identity"]))
    [row] = database.rows(sums.where(*_within(rollups, since, until)))
    return [int(total or 0) for total in row]


def busy_days(database: Database) -> list[int]:
    """The start of each UTC day that has posts."""
    day = (rollups.c.bucket - rollups.c.bucket % 86_400).label("day")
    return [start for (start,) in database.rows(sa.select(day).distinct().order_by("day"))]


def model_counts(database: Database, since: int, until: int) -> dict[int, dict[str, int]]:
    """How many posts each model judged, by bucket, in order."""
    keys = posts.c["bucket", "model"]
    query = sa.select(*keys, sa.func.count()).where(*posted_within(since, until)).group_by(*keys)
    found: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for bucket, model, count in database.rows(query.order_by(posts.c.bucket)):
        found[bucket][model] = count
    return found


def posted_within(since: int, until: int) -> list[sa.ColumnElement[bool]]:
    start, end = (datetime.fromtimestamp(time, UTC) for time in (since, until))
    return [posts.c.created_at >= start, posts.c.created_at < end, posts.c.source != UNDATED]


def _own_series(post: Any) -> list[str]:
    owners = [("state", post.state), ("topic", post.topic), *(("actor", a) for a in post.actors)]
    return [f"{key}:{value}" for key, value in owners if value]


def _rolled_up(database: Database, since: int, until: int) -> Iterator[tuple[str, int, int, int]]:
    def sums(table: sa.Table, keys: list[str], *counts: sa.ColumnElement[int]) -> list[Any]:
        groups = table.c["bucket", *keys]
        query = sa.select(*groups, *map(sa.func.sum, (table.c.judged, table.c.flagged, *counts)))
        return database.rows(query.where(*_within(table, since, until)).group_by(*groups))

    aimed = (sa.case((rollups.c.target == aim, rollups.c.flagged), else_=0) for aim in TARGETS)
    for bucket, judged, *flagged in sums(rollups, [], rollups.c.identity, *aimed):
        for series, count in zip(_OF_ALL_POSTS, flagged, strict=True):
            yield series, bucket, judged, count
    for table, key in ((rollups, "state"), (rollups, "topic"), (actor_rollups, "actor")):
        for bucket, value, judged, count in sums(table, [key]):
            if value:
                yield f"{key}:{value}", bucket, judged, count


def _repeats(database: Database, since: int, until: int) -> list[Any]:
    turn = sa.func.row_number().over(
        partition_by=(ACCOUNT, posts.c.bucket // 3600),
        order_by=(posts.c.created_at, posts.c.seq),
    )
    flagged = (
        sa.select(posts.c.bucket, *SERIES_COLUMNS, turn.label("turn"))
        .where(posts.c.hate, ACCOUNT.is_not(None), *posted_within(since, until))
        .subquery()
    )
    return database.rows(flagged.select().where(flagged.c.turn > FLAGS_PER_ACCOUNT))


def _within(table: sa.Table, since: int, until: int) -> list[sa.ColumnElement[bool]]:
    return [table.c.bucket >= since, table.c.bucket < until, table.c.source != UNDATED]
