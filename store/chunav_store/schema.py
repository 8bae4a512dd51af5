"""The tables as they stand after the last migration."""

from datetime import UTC, datetime

import sqlalchemy as sa


class UtcTime(sa.TypeDecorator[datetime]):
    """An aware time. SQLite keeps no zone, so both databases are given UTC."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


metadata = sa.MetaData()

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("key", sa.String(32), nullable=False, unique=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("author", sa.Text),
    sa.Column("location", sa.Text),
    sa.Column("geotag", sa.Text),
    sa.Column("url", sa.Text),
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

topics = sa.Table(
    "topics",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("words", sa.JSON, nullable=False),
)

topic_models = sa.Table(
    "topic_models",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("learnt_to", sa.BigInteger, nullable=False),  # the last post's `seq`
    sa.Column("data", sa.LargeBinary, nullable=False),
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("job", sa.Text, primary_key=True),
    sa.Column("expires_at", UtcTime, nullable=False),
)
