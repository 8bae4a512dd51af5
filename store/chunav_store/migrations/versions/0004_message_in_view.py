"""The analysts' view names a message by a post of it, as its stored name is a hash of its text."""

from alembic import op

revision = "0004"
down_revision = "0003"

_VIEW = """VIEW chunav_posts AS SELECT
    seq AS post, source, created_at, language, state, topic,
    CAST(first_post AS VARCHAR(16)) AS message,
    hate, hate_score, identity_hate, identity_score, target, severity, fake, fake_score, model,
    original IS NOT NULL AS repost, deleted_at IS NOT NULL AS deleted
FROM posts
LEFT JOIN (SELECT message, min(seq) AS first_post FROM posts GROUP BY message) AS messages
    USING (message)"""


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP VIEW chunav_posts")
        op.execute(f"CREATE {_VIEW}")
    else:
        op.execute(f"CREATE OR REPLACE {_VIEW}")  # which keeps its grants
