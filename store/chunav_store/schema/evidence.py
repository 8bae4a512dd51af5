"""Evidence bundles, and the copies of posts that they hold past deletion and purge."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

bundles = sa.Table(
    "bundles",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("created_by", sa.Text, nullable=False),
    sa.Column("incident", sa.Integer),
    sa.Column("posts", sa.Integer, nullable=False),
    sa.Column("fingerprint", sa.String(64)),
    sa.Column("released_at", UtcTime),
    sa.Column("released_by", sa.Text),
    sqlite_autoincrement=True,
)

holds = sa.Table(
    "holds",
    metadata,
    sa.Column("seq", sa.BigInteger, primary_key=True),
    sa.Column("bundle", sa.ForeignKey(bundles.c.id), primary_key=True, index=True),
)

# One for each version of a held post that a bundle has seen.
snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("seq", sa.BigInteger, primary_key=True),
    sa.Column("stored_at", UtcTime, primary_key=True),
    sa.Column("post", sa.JSON, nullable=False),
)
