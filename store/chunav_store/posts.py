"""The one write: a batch's posts, verdicts and counts."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import asdict

from chunav_core.filter import DropReason
from chunav_core.places import Placement
from chunav_core.post import Post
from chunav_core.verdict import Judgement
from chunav_store.database import Database, insert
from chunav_store.rollups import recount
from chunav_store.schema.posts import dropped, posts


class JudgedPost(NamedTuple):
    post: Post
    judgement: Judgement
    placement: Placement | None = None
    topic: int | None = None


def stored_keys(database: Database, keys: Collection[str]) -> set[str]:
    return {key for (key,) in database.rows(sa.select(posts.c.key).where(posts.c.key.in_(keys)))}


def write_batch(
    database: Database,
    kept: Sequence[JudgedPost],
    drops: Mapping[Post, DropReason] | None = None,
) -> int:
    """Commit it all or nothing, and say how many posts were new. Repeating it changes nothing."""
    # Sorted by key, so that writers take row locks in one order and cannot deadlock.
    rows = dict(sorted({row["key"]: row for row in map(_row, reversed(kept))}.items()))
    drop_rows = {
        post.key: {"key": post.key, "created_at": post.created_at, "reason": reason}
        for post, reason in (drops or {}).items()
    }
    new: Sequence[str] = ()
    with database.transaction() as connection:
        if rows:
            adding = insert(connection, posts).on_conflict_do_nothing().returning(posts.c.key)
            new = connection.scalars(adding, list(rows.values())).all()
            connection.execute(dropped.delete().where(dropped.c.key.in_(new)))
        if drop_rows := {key: row for key, row in sorted(drop_rows.items()) if key not in rows}:
            noting = insert(connection, dropped).on_conflict_do_nothing()
            connection.execute(noting, list(drop_rows.values()))
        recount(connection, (rows[key] for key in new))
    return len(new)


def _row(judged: JudgedPost) -> dict[str, Any]:
    # Postgres refuses a NUL in text.
    row = {
        name: value.replace("\x00", "") if isinstance(value, str) else value
        for name, value in asdict(judged.post).items()
        if name != "fingerprint"
    }
    state, basis = judged.placement or (None, None)
    return (
        row
        | asdict(judged.judgement)
        | {"key": judged.post.key, "state": state, "state_basis": basis}
        | {
            "stored_at": datetime.now(UTC),
            "topic": judged.topic,
            "awaits_topic": judged.topic is None,
        }
    )
