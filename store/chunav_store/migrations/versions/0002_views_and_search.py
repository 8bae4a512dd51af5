"""What tables cannot say: the pseudonyms' key, the analysts' views and Postgres's own indexes."""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# For millions of posts. SQLite is spared the cost of writing them.
_POSTGRES_INDEXES = {
    "words": "USING gin (array_to_tsvector(string_to_array(btrim(words), ' ')))",
    "flagged": "(created_at) INCLUDE (seq, message) WHERE hate",
    "flagged_copies": "(message, created_at) WHERE hate",
    "identity_hate": "(created_at) INCLUDE (seq, message) WHERE hate AND identity_hate",
    "fake": "(created_at) WHERE fake",
    "state": "(state, created_at) WHERE state IS NOT NULL",
    "topic": "(topic, created_at) WHERE topic IS NOT NULL",
}
_COUNTS = """
    {time} AS period_start, source, NULLIF(state, '') AS state, language,
    NULLIF(topic, 0) AS topic, NULLIF(target, '') AS target, posts, judged, flagged,
    identity AS identity_hate, fake,
    low AS severity_low, medium AS severity_medium, high AS severity_high
"""
_POSTS = """
    seq AS post, source, created_at, language, state, topic, message, hate, hate_score,
    identity_hate, identity_score, target, severity, fake, fake_score, model,
    original IS NOT NULL AS repost, deleted_at IS NOT NULL AS deleted
"""


def upgrade() -> None:
    adding = sa.text("INSERT INTO secret_keys VALUES ('pseudonyms', :secret)")
    op.execute(adding.bindparams(secret=token_hex(32)))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    time = "datetime(bucket, 'unixepoch')" if is_sqlite else "to_timestamp(bucket)"
    views = {
        "counts": f"{_COUNTS.format(time=time)} FROM rollups",
        "actor_counts": f"actor, {_COUNTS.format(time=time)} FROM actor_rollups",
        "posts": f"{_POSTS} FROM posts",
        "mentions": "seq AS post, actor FROM mentions",
    }
    for name, query in views.items():
        op.execute(f"CREATE VIEW chunav_{name} AS SELECT {query}")
    if not is_sqlite:
        for name, definition in _POSTGRES_INDEXES.items():
            op.execute(f"CREATE INDEX pg_ix_posts_{name} ON posts {definition}")
