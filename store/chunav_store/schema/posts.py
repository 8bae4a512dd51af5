"""Posts with their verdicts, and the counts of them."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("key", sa.String(32), nullable=False, unique=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("stored_at", UtcTime, nullable=False, index=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("author", sa.Text),
    sa.Column("location", sa.Text),
    sa.Column("geotag", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("repost_of", sa.Text),
    sa.Column("edited_at", UtcTime),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("state", sa.Text),
    sa.Column("state_basis", sa.Text),
    sa.Column("hate", sa.Boolean),
    sa.Column("hate_score", sa.Double, nullable=False),
    sa.Column("identity_hate", sa.Boolean),
    sa.Column("identity_score", sa.Double, nullable=False),
    sa.Column("target", sa.Text),
    sa.Column("target_scores", sa.JSON, nullable=False),
    sa.Column("severity", sa.Text),
    sa.Column("severity_scores", sa.JSON, nullable=False),
    sa.Column("fake", sa.Boolean),
    sa.Column("fake_score", sa.Double, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("topic", sa.Integer),
    sa.Column("awaits_topic", sa.Boolean, nullable=False, index=True),
    sqlite_autoincrement=True,
)

# Filtered posts leave only their key, so that a second delivery is not counted again.
dropped = sa.Table(
    "dropped",
    metadata,
    sa.Column("key", sa.String(32), primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("reason", sa.Text, nullable=False),
)

# A key cannot be null, so "" and 0 stand for no state, target or topic.
rollups = sa.Table(
    "rollups",
    metadata,
    sa.Column("bucket", sa.BigInteger, primary_key=True),  # Unix time of five minutes' start
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("state", sa.Text, primary_key=True),
    sa.Column("language", sa.Text, primary_key=True),
    sa.Column("topic", sa.Integer, primary_key=True),
    sa.Column("target", sa.Text, primary_key=True),
    sa.Column("posts", sa.BigInteger, nullable=False),
    sa.Column("judged", sa.BigInteger, nullable=False),
    sa.Column("flagged", sa.BigInteger, nullable=False),
    sa.Column("identity", sa.BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
