"""Mastodon's deletions name a post by another id than its own. Both are kept only as hashes."""

import sqlalchemy as sa

from chunav_store.schema import metadata

aliases = sa.Table(
    "aliases",
    metadata,
    sa.Column("alias", sa.String(32), primary_key=True),  # the key of such a deletion
    sa.Column("key", sa.String(32), nullable=False),
    sqlite_with_rowid=False,
)
