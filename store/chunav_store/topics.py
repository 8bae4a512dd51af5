"""The shared topic model, its topics, and the posts that still need one."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from chunav_store.database import Database, insert
from chunav_store.rollups import COUNTED_COLUMNS, recount
from chunav_store.schema.posts import posts
from chunav_store.schema.topics import topic_models, topics


class SavedModel(NamedTuple):
    version: int
    learnt_to: int
    data: bytes


def model_newer_than(database: Database, version: int) -> SavedModel | None:
    query = topic_models.select().where(topic_models.c.version > version)
    rows = database.rows(query.order_by(topic_models.c.version.desc()).limit(1))
    return SavedModel(*rows[0]) if rows else None


def save_model(database: Database, model: SavedModel, words: Mapping[int, list[str]]) -> bool:
    """False, with nothing changed, if another process has reached this version first."""
    with database.transaction() as connection:
        if (connection.scalar(sa.func.max(topic_models.c.version)) or 0) >= model.version:
            return False
        saving = insert(connection, topic_models).values(model._asdict()).on_conflict_do_nothing()
        if connection.execute(saving.returning(topic_models.c.version)).first() is None:
            return False
        connection.execute(topic_models.delete().where(topic_models.c.version < model.version))
        naming = insert(connection, topics)
        connection.execute(
            naming.on_conflict_do_update(
                index_elements=["id"], set_={"words": naming.excluded.words}
            ),
            [{"id": topic, "words": top} for topic, top in words.items()],
        )
    return True


def topic_words(database: Database) -> dict[int, list[str]]:
    """The top words of every topic that has ever been."""
    return {row.id: row.words for row in database.rows(topics.select())}


def texts_after(database: Database, seq: int, most: int) -> dict[int, str]:
    """Up to `most` texts by `seq`, spread evenly over the posts stored since `seq`."""
    last = database.rows(sa.select(sa.func.max(posts.c.seq)))[0][0] or 0
    stride = max(1, -(-(last - seq) // most))
    query = sa.select(posts.c.seq, posts.c.text).where(
        posts.c.seq > seq, posts.c.seq <= last, (last - posts.c.seq) % stride == 0
    )
    return {row.seq: row.text for row in database.rows(query.order_by(posts.c.seq))}


def texts_awaiting_topic(database: Database, most: int) -> dict[int, str]:
    query = sa.select(posts.c.seq, posts.c.text).where(posts.c.awaits_topic == sa.true())
    return {row.seq: row.text for row in database.rows(query.limit(most))}


def give_topics(database: Database, topic_by_seq: Mapping[int, int | None]) -> None:
    """Settle posts that awaited a topic, None meaning that none fits, and move their counts."""
    groups = defaultdict(list)
    for seq, topic in topic_by_seq.items():
        groups[topic].append(seq)
    with database.transaction() as connection:
        settled = [
            row
            for topic, seqs in groups.items()
            for row in connection.execute(
                posts.update()
                .where(posts.c.seq.in_(seqs), posts.c.awaits_topic)
                .values(topic=topic, awaits_topic=False)
                .returning(*COUNTED_COLUMNS)
            ).mappings()
        ]
        recount(connection, settled, ({**row, "topic": None} for row in settled))
