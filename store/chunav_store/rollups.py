"""Five-minute counts, kept in step with the posts in the same transaction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from chunav_store.database import insert
from chunav_store.schema.posts import posts, rollups

BUCKET_SECONDS = 300
PostRow = Mapping[Any, Any]

# What `recount` needs of a post.
COUNTED_COLUMNS = posts.c[
    "created_at", "source", "state", "language", "topic", "target", "hate", "identity_hate"
]
_KEYS = [column.name for column in rollups.primary_key]
_COUNTS = [column.name for column in rollups.c if not column.primary_key]


def bucket_of(time: datetime) -> int:
    return int(time.timestamp()) // BUCKET_SECONDS * BUCKET_SECONDS


def recount(
    connection: sa.Connection, added: Iterable[PostRow], removed: Iterable[PostRow] = ()
) -> None:
    """Add and take away posts. A post that changes is removed as it was and added as it is."""
    changes: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for sign, rows in ((1, added), (-1, removed)):
        for row in rows:
            counts = changes[_key(row)]
            counts["posts"] += sign
            counts["judged"] += sign * (row["hate"] is not None)
            counts["flagged"] += sign * bool(row["hate"])
            counts["identity"] += sign * bool(row["identity_hate"])
    # Sorted, so that writers take row locks in one order and cannot deadlock.
    values = [
        dict(zip(_KEYS, key, strict=True)) | {name: changes[key][name] for name in _COUNTS}
        for key in sorted(changes)
        if any(changes[key].values())
    ]
    if not values:
        return
    statement = insert(connection, rollups)
    totals = {name: rollups.c[name] + statement.excluded[name] for name in _COUNTS}
    connection.execute(statement.on_conflict_do_update(index_elements=_KEYS, set_=totals), values)
    if shrunk := [{key: row[key] for key in _KEYS} for row in values if row["posts"] < 0]:
        same_key = (rollups.c[key] == sa.bindparam(key) for key in _KEYS)
        connection.execute(rollups.delete().where(rollups.c.posts == 0, *same_key), shrunk)


def _key(row: PostRow) -> tuple[Any, ...]:
    return (
        bucket_of(row["created_at"]),
        row["source"],
        row["state"] or "",
        row["language"],
        row["topic"] or 0,
        row["target"] or "",
    )
