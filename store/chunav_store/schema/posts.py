"""Posts with their verdicts, and the counts of them."""

import sqlalchemy as sa

from chunav_core.verdict import SEVERITIES
from chunav_store.schema import UtcTime, metadata

_BIG_KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")  # SQLite's rowid

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("seq", _BIG_KEY, primary_key=True),
    sa.Column("key", sa.String(32), nullable=False, unique=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("bucket", sa.BigInteger, nullable=False),
    sa.Column("stored_at", UtcTime, nullable=False, index=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),  # the text as search reads it
    sa.Column("author", sa.Text),
    sa.Column("location", sa.Text),
    sa.Column("geotag", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("repost_of", sa.Text),
    sa.Column("original", sa.String(32)),  # a repost's original's key, or "" if that is unknown
    sa.Column("edited_at", UtcTime),
    sa.Column("deleted_at", UtcTime),  # when it, or its original, was deleted; the text is then ""
    sa.Column("message", sa.String(16), nullable=False),  # shared by its copies
    sa.Column("actors", sa.JSON, nullable=False),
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
    sa.Index("ix_posts_message", "message", "created_at"),
    sa.Index(
        "ix_posts_original",
        "original",
        sqlite_where=sa.text("original IS NOT NULL"),
        postgresql_where=sa.text("original IS NOT NULL"),
    ),
    sqlite_autoincrement=True,
)

# Filtered posts leave only their key, so that a second delivery is not counted again.
dropped = sa.Table(
    "dropped",
    metadata,
    sa.Column("key", sa.String(32), primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("edited_at", UtcTime),
    sa.Column("reason", sa.Text, nullable=False),
)

dropped_rollups = sa.Table(
    "dropped_rollups",
    metadata,
    sa.Column("bucket", sa.BigInteger, primary_key=True),
    sa.Column("reason", sa.Text, primary_key=True),
    sa.Column("posts", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# A deletion may come before its post. `expires_at` is null once it is known to have matched one.
tombstones = sa.Table(
    "tombstones",
    metadata,
    sa.Column("key", sa.String(32), primary_key=True),
    sa.Column("deleted_at", UtcTime, nullable=False),
    sa.Column("expires_at", UtcTime, index=True),
    sqlite_with_rowid=False,
)

# `posts.actors` again, for look-up by actor.
mentions = sa.Table(
    "mentions",
    metadata,
    sa.Column("actor", sa.Text, primary_key=True),
    sa.Column("seq", sa.BigInteger, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# Texts that share a mark are one message. `message` is as it was then; see `merged_messages`.
marks, fresh_marks = (
    sa.Table(
        name,
        metadata,
        sa.Column("mark", _BIG_KEY, primary_key=True, autoincrement=False),
        sa.Column("message", sa.BigInteger, nullable=False),
    )
    for name in ("marks", "fresh_marks")
)

merged_messages = sa.Table(
    "merged_messages",
    metadata,
    sa.Column("was", _BIG_KEY, primary_key=True, autoincrement=False),
    sa.Column("message", sa.BigInteger, nullable=False, index=True),
)

# Made with the database. One row holds the key of its pseudonyms.
secret_keys = sa.Table(
    "secret_keys",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("secret", sa.Text, nullable=False),
)

# `identity` and the severities are parts of `flagged`. A `fake` post need not be flagged.
COUNTS = ("posts", "judged", "flagged", "identity", "fake", *SEVERITIES)
FACETS = ("source", "state", "language", "topic")


def counts_table(name: str, *facets: str, keyed: bool = True) -> sa.Table:
    """`bucket` is the Unix time of a period's start. "" and 0 stand for none, as keys need."""
    types = {"bucket": sa.BigInteger, "topic": sa.Integer}
    return sa.Table(
        name,
        metadata,
        *(
            sa.Column(key, types.get(key, sa.Text), primary_key=keyed, nullable=False)
            for key in ("bucket", *facets, "target")
        ),
        *(sa.Column(count, sa.Integer, nullable=False) for count in COUNTS),
        sqlite_with_rowid=not keyed,
    )


# For every five minutes. In the second, a post counts once for each actor that it names.
rollups = counts_table("rollups", *FACETS)
actor_rollups = counts_table("actor_rollups", *FACETS, "actor")
