"""Five-minute counts, kept in step with the posts in the same transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from chunav_store.database import insert
from chunav_store.schema.posts import actor_rollups, posts, rollups

BUCKET_SECONDS = 300
PostRow = Mapping[Any, Any]

# What `recount` needs of a post.
COUNTED_COLUMNS = posts.c[
    "bucket", "source", "state", "language", "topic", "target", "actors", "hate", "identity_hate"
]
_COUNTS = ("posts", "judged", "flagged", "identity")
_Changes = defaultdict[tuple[Any, ...], list[tuple[int, ...]]]


def bucket_of(time: datetime) -> int:
    return int(time.timestamp()) // BUCKET_SECONDS * BUCKET_SECONDS


def recount(
    connection: sa.Connection, added: Iterable[PostRow], removed: Iterable[PostRow] = ()
) -> None:
    """Add and take away posts. A post that changes is removed as it was and added as it is."""
    overall: _Changes = defaultdict(list)
    by_actor: _Changes = defaultdict(list)
    for sign, rows in ((1, added), (-1, removed)):
        for row in rows:
            key = _key(row)
            counts = (
                sign,
                sign * (row["hate"] is not None),
                sign * bool(row["hate"]),
                sign * bool(row["identity_hate"]),
            )
            overall[key].append(counts)
            for actor in row["actors"]:
                by_actor[*key, actor].append(counts)
    _add(connection, rollups, overall)
    _add(connection, actor_rollups, by_actor)


def _add(connection: sa.Connection, table: sa.Table, changes: _Changes) -> None:
    keys = [column.name for column in table.primary_key]
    names = [*keys, *_COUNTS]
    # Sorted, so that writers take row locks in one order and cannot deadlock.
    values = [
        dict(zip(names, (*key, *sums), strict=True))
        for key in sorted(changes)
        if any(sums := [*map(sum, zip(*changes[key], strict=True))])
    ]
    if not values:
        return
    statement = insert(connection, table)
    totals = {name: table.c[name] + statement.excluded[name] for name in _COUNTS}
    connection.execute(statement.on_conflict_do_update(index_elements=keys, set_=totals), values)
    if shrunk := [{key: row[key] for key in keys} for row in values if row["posts"] < 0]:
        same_key = (table.c[key] == sa.bindparam(key) for key in keys)
        connection.execute(table.delete().where(table.c.posts == 0, *same_key), shrunk)


def _key(row: PostRow) -> tuple[Any, ...]:
    return (
        row["bucket"],
        row["source"],
        row["state"] or "",
        row["language"],
        row["topic"] or 0,
        row["target"] or "",
    )
