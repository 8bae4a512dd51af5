"""What people have said of posts, and who is reading which. No text of a post is kept here."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata
from chunav_store.schema.posts import posts

# Rows are only ever added. Of a post's rows, the newest stands.
reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("seq", sa.BigInteger, nullable=False, index=True),
    sa.Column("edited_at", UtcTime),  # which version of the post was read
    sa.Column("message", sa.String(16), nullable=False, index=True),
    sa.Column("audit", sa.Integer, index=True),  # null for the worst-first queue
    sa.Column("reviewer", sa.Text, nullable=False),
    sa.Column("reviewed_at", UtcTime, nullable=False),
    sa.Column("labels", sa.JSON, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("model_labels", sa.JSON, nullable=False),
    sa.Column("note", sa.Text),
    sqlite_autoincrement=True,
)

claims = sa.Table(
    "claims",
    metadata,
    sa.Column("audit", sa.Integer, primary_key=True),  # 0 for the worst-first queue
    sa.Column("seq", sa.BigInteger, primary_key=True),
    sa.Column("reviewer", sa.Text, primary_key=True),
    sa.Column("message", sa.String(16), nullable=False),
    sa.Column("expires_at", UtcTime, nullable=False),
    sa.Column("skipped", sa.Boolean, nullable=False),
)

sa.Index(
    "ix_posts_worst",
    *posts.c["severity", "identity_hate", "hate_score", "language", "state"],
    sqlite_where=sa.text("hate = 1 AND deleted_at IS NULL"),
    postgresql_where=sa.text("hate AND deleted_at IS NULL"),
)
