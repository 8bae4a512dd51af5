"""Incidents, the messages about them, and what the alert jobs keep between runs."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata
from chunav_store.schema.posts import posts

incidents = sa.Table(
    "incidents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("alarms", sa.JSON, nullable=False),
    sa.Column("opened_at", UtcTime, nullable=False),
    sa.Column("seen_at", UtcTime, nullable=False),
    sa.Column("resolved_at", UtcTime, index=True),
    sa.Column("acknowledged_at", UtcTime),
    sa.Column("acknowledged_by", sa.Text),
    sa.Column("silenced_until", UtcTime, index=True),
    sa.Column("silenced_by", sa.Text),
    sa.Column("revision", sa.Integer, nullable=False),  # how many messages there have been
    sa.Column("told", sa.JSON),  # what the last one said
    sqlite_autoincrement=True,
)

# The key is what stops two workers from opening two incidents for one alarm.
open_alarms = sa.Table(
    "open_alarms",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("incident", sa.ForeignKey(incidents.c.id), nullable=False),
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("incident", sa.ForeignKey(incidents.c.id), primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("queued_at", UtcTime, nullable=False),
    sa.Column("due_at", UtcTime, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("sent_at", UtcTime, index=True),
    sa.Column("error", sa.Text),
)

alert_checks = sa.Table(
    "alert_checks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("checked_at", UtcTime, nullable=False),
    sa.Column("cursor", sa.JSON),
)

normals = sa.Table(
    "normals",
    metadata,
    sa.Column("hour", sa.BigInteger, primary_key=True),  # Unix time of its start
    sa.Column("series", sa.Text, primary_key=True),
    sa.Column("judged", sa.BigInteger, nullable=False),
    sa.Column("flagged", sa.BigInteger, nullable=False),
    sa.Column("expected", sa.Double),
    sqlite_with_rowid=False,
)

phrase_hits = sa.Table(
    "phrase_hits",
    metadata,
    sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("phrase", sa.Text, nullable=False),
    sa.Column("found_at", UtcTime, nullable=False, index=True),
)

# For searching edited posts again.
_is_edited = sa.text("edited_at IS NOT NULL")
sa.Index("ix_posts_edits", posts.c.stored_at, sqlite_where=_is_edited, postgresql_where=_is_edited)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("seen_at", UtcTime, nullable=False),
    sa.Column("lag_seconds", sa.Double, nullable=False),
)
