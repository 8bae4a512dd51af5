"""Five-minute counts, kept in step with the posts in the same transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from operator import add, itemgetter
from typing import Any

import sqlalchemy as sa

from chunav_core.verdict import SEVERITIES
from chunav_store.database import among
from chunav_store.schema.posts import COUNTS, FACETS, actor_rollups, dropped_rollups, posts, rollups
from chunav_store.schema.summaries import fresh_actor_rollups, fresh_rollups
from chunav_store.writing.bulk import add_rows

BUCKET_SECONDS = 300
PostRow = Mapping[Any, Any]

_VERDICT = ("hate", "identity_hate", "fake", "severity")
# What `recount` needs of a post.
COUNTED_COLUMNS = posts.c["bucket", *FACETS, "target", "actors", *_VERDICT]
_Changes = dict[tuple[Any, ...], tuple[int, ...]]


def bucket_of(time: datetime) -> int:
    return int(time.timestamp()) // BUCKET_SECONDS * BUCKET_SECONDS


def recount(
    connection: sa.Connection, added: Iterable[PostRow], removed: Iterable[PostRow] = ()
) -> None:
    """Add and take away posts. A post that changes is removed as it was and added as it is.

    Call it within `Database.writing`, or a summary made meanwhile could miss the change.
    """
    overall: _Changes = {}
    by_actor: _Changes = {}
    verdict_of = itemgetter(*_VERDICT)
    for sign, rows in ((1, added), (-1, removed)):
        for row in rows:
            counts = _counts(sign, *verdict_of(row))
            facets = (row["source"], row["state"] or "", row["language"], row["topic"] or 0)
            target = row["target"] or ""
            _gather(overall, (row["bucket"], *facets, target), counts)
            for actor in row["actors"]:
                _gather(by_actor, (row["bucket"], *facets, actor, target), counts)
    _apply(connection, rollups, fresh_rollups, overall)
    _apply(connection, actor_rollups, fresh_actor_rollups, by_actor)


def recount_dropped(
    connection: sa.Connection, added: Iterable[PostRow], removed: Iterable[PostRow]
) -> None:
    changes: Counter[tuple[int, str]] = Counter()
    for sign, rows in ((1, added), (-1, removed)):
        for row in rows:
            changes[bucket_of(row["created_at"]), row["reason"]] += sign
    counts = [(*key, count) for key, count in changes.items()]
    add_rows(connection, dropped_rollups, counts, summing=["posts"])
    _remove_emptied(connection, dropped_rollups, {key[0] for key, n in changes.items() if n <= 0})


def counts_of_a_post() -> dict[str, sa.ColumnElement[int]]:
    """What `recount` adds for a row of `posts`, in SQL."""
    tests = [sa.true(), posts.c.hate.is_not(None), *posts.c["hate", "identity_hate", "fake"]]
    tests += [posts.c.severity == severity for severity in SEVERITIES]
    return {name: sa.case((test, 1), else_=0) for name, test in zip(COUNTS, tests, strict=True)}


@cache
def _counts(
    sign: int, hate: bool | None, identity: bool | None, fake: bool | None, severity: str | None
) -> tuple[int, ...]:
    tests = (True, hate is not None, hate, identity, fake, *(severity == s for s in SEVERITIES))
    return tuple(sign * bool(test) for test in tests)


def _gather(changes: _Changes, key: tuple[Any, ...], counts: tuple[int, ...]) -> None:
    changes[key] = tuple(map(add, changes[key], counts)) if key in changes else counts


def _apply(connection: sa.Connection, table: sa.Table, fresh: sa.Table, changes: _Changes) -> None:
    # In the order of the key, so that neighbouring rows are written together.
    rows = [key + counts for key, counts in sorted(changes.items()) if any(counts)]
    add_rows(connection, table, rows, summing=COUNTS)
    add_rows(connection, fresh, rows)
    _remove_emptied(connection, table, {key[0] for key, counts in changes.items() if counts[0] < 0})


def _remove_emptied(connection: sa.Connection, table: sa.Table, buckets: set[int]) -> None:
    if buckets:
        emptied = (among(connection, table.c.bucket, buckets), table.c.posts == 0)
        connection.execute(table.delete().where(*emptied))
