"""Retention: old posts lose their text and identities, as deleted ones do, and keep their counts.

A purged post keeps its key, so delivering it again neither counts it nor restores it.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from chunav_core.settings.privacy import PrivacySettings
from chunav_store.database import Database, among
from chunav_store.review.reviews import NOTE_MAY_STAY
from chunav_store.schema.evidence import holds
from chunav_store.schema.posts import posts
from chunav_store.schema.reviews import reviews
from chunav_store.writing.deletions import BLANKS

_AT_ONCE = 5_000  # writers wait meanwhile
_IS_HELD = sa.exists().where(holds.c.seq == posts.c.seq)


class Due(NamedTuple):
    posts: int
    held: int  # old enough, but exempt as evidence


def enforce_retention(
    database: Database, settings: PrivacySettings, now: datetime | None = None
) -> int:
    """The periodic job. Even with no retention, it erases the notes on deleted posts."""
    if not settings.retention_days:
        _erase_notes(database)
        return 0
    return purge(database, (now or datetime.now(UTC)) - timedelta(days=settings.retention_days))


def due(database: Database, before: datetime) -> Due:
    """What `purge` would do."""
    query = sa.select(sa.func.count(), sa.func.count().filter(_IS_HELD)).where(_is_old(before))
    old, held = database.rows(query)[0]
    return Due(old - held, held)


def purge(database: Database, before: datetime) -> int:
    """Erase the posts written, or stored, before then, and say how many. Safe to kill or repeat."""
    is_due = _is_old(before) & ~_IS_HELD
    now = sa.literal(datetime.now(UTC), posts.c.deleted_at.type)
    blanks = BLANKS | {"deleted_at": sa.func.coalesce(posts.c.deleted_at, now)}
    query = sa.select(posts.c.seq).where(is_due).order_by(posts.c.seq).limit(_AT_ONCE)
    purged = last = 0
    while seqs := [seq for (seq,) in database.rows(query.where(posts.c.seq > last))]:
        with database.writing() as connection:
            erasing = posts.update().where(among(connection, posts.c.seq, seqs), is_due)
            purged += connection.execute(erasing.values(blanks)).rowcount
        last = seqs[-1]
    _erase_notes(database)
    if purged and database.url.get_backend_name() == "sqlite":
        database.rows(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))  # the log has the old pages
    return purged


def _is_old(before: datetime) -> sa.ColumnElement[bool]:
    # The time of storing catches a post that is dated in the future.
    return (posts.c.id != "") & ((posts.c.created_at < before) | (posts.c.stored_at < before))


def _erase_notes(database: Database) -> None:
    with database.writing() as connection:
        erasing = reviews.update().where(reviews.c.note.is_not(None), ~NOTE_MAY_STAY)
        connection.execute(erasing.values(note=None))
