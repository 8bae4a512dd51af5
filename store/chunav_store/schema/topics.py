"""The topic model and its topics."""

import sqlalchemy as sa

from chunav_store.schema import metadata

topics = sa.Table(
    "topics",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("words", sa.JSON, nullable=False),
    sa.Column("name", sa.Text),  # given by a user
    sa.Column("version", sa.Integer, nullable=False),  # the last model that had this topic
)

topic_models = sa.Table(
    "topic_models",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("learnt_to", sa.BigInteger, nullable=False),  # the last post's `seq`
    sa.Column("data", sa.LargeBinary, nullable=False),
)
