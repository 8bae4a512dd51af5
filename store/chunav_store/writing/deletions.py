"""Deletions: a post's text and identities go, and its counts stay."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from chunav_store.database import Database, among, insert
from chunav_store.schema.aliases import aliases
from chunav_store.schema.posts import posts, tombstones
from chunav_store.writing.rollups import PostRow

TOMBSTONE_LIFE = timedelta(days=8)  # Kafka, by default, and X's search reach back seven
_SWEPT_AT_ONCE = 10_000  # writers wait meanwhile

_NO_TEXT: dict[str, Any] = {"text": "", "words": "", "repost_of": None, "awaits_topic": False}
# An id can name its author, as Bluesky's do.
_NO_IDENTITY = {"id": ""} | dict.fromkeys(("author", "location", "geotag", "url"))
BLANKS = _NO_TEXT | _NO_IDENTITY
# What a tombstone erases, by the column in which a post has its key.
_ERASED = {"original": _NO_TEXT, "key": BLANKS}


def add_aliases(database: Database, keys: Mapping[str, str]) -> None:
    """Have a deletion with one of these keys erase the post with the key that it maps to."""
    if keys:
        with database.writing() as connection:
            rows = [{"alias": alias, "key": key} for alias, key in keys.items()]
            connection.execute(insert(connection, aliases).on_conflict_do_nothing(), rows)
            earlier = sa.select(tombstones.c.key).where(among(connection, tombstones.c.key, keys))
            bury(connection, connection.scalars(earlier).all(), datetime.now(UTC))


def bury(connection: sa.Connection, keys: Collection[str], now: datetime) -> None:
    """Erase the stored posts with these keys and their reposts, and any that come later."""
    if not keys:
        return
    meant = sa.select(aliases.c.key).where(among(connection, aliases.c.alias, keys))
    keys = {*keys, *connection.scalars(meant)}
    connection.execute(
        insert(connection, tombstones).on_conflict_do_nothing(),
        [{"key": key, "deleted_at": now, "expires_at": now + TOMBSTONE_LIFE} for key in keys],
    )
    first_deleted = sa.func.coalesce(posts.c.deleted_at, sa.literal(now, posts.c.deleted_at.type))
    for column, blanks in _ERASED.items():
        erasing = posts.update().where(among(connection, posts.c[column], keys))
        connection.execute(erasing.values(blanks | {"deleted_at": first_deleted}))


def erase_buried(connection: sa.Connection, rows: Collection[dict[str, Any]]) -> None:
    """Blank, in place, the rows of posts whose deletion came before them."""
    keys = {row[column] for row in rows for column in _ERASED} - {None}
    query = tombstones.select().where(among(connection, tombstones.c.key, keys))
    buried = {stone.key: stone.deleted_at for stone in connection.execute(query)}
    for row in rows:
        for column, blanks in _ERASED.items():
            if row[column] in buried:
                row.update(blanks, deleted_at=buried[row[column]])


def keep_erased(old: Collection[PostRow], rows: Collection[dict[str, Any]]) -> None:
    """Blank, in place, the edits that had been made by the time their post was purged."""
    erased = {row["key"]: row["deleted_at"] for row in old if not row["id"]}
    for row in rows:
        if (time := erased.get(row["key"])) and (row["edited_at"] or time) <= time:
            row.update(BLANKS, deleted_at=time)


def expire_tombstones(
    database: Database, now: datetime | None = None, awaited: Collection[str] = ()
) -> int:
    """Forget the old deletions that matched no post, and say how many. The rest stay for good.

    `awaited` has the keys of posts that are set aside, which count as a match.
    """
    due = sa.select(tombstones.c.key).where(tombstones.c.expires_at <= (now or datetime.now(UTC)))
    matched = sa.or_(*(sa.exists().where(posts.c[name] == tombstones.c.key) for name in _ERASED))
    forgotten = 0
    while True:
        with database.writing() as connection:
            keys = connection.scalars(due.limit(_SWEPT_AT_ONCE)).all()
            if not keys:
                return forgotten
            these = among(connection, tombstones.c.key, keys)
            unawaited = among(connection, tombstones.c.key, set(keys).difference(awaited))
            forgotten += connection.execute(tombstones.delete().where(unawaited, ~matched)).rowcount
            connection.execute(tombstones.update().where(these).values(expires_at=None))
