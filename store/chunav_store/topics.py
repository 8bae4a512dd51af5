"""The shared topic model, its topics, and the posts that still need one."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import category

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_store.database import Database, insert
from chunav_store.schema.posts import posts
from chunav_store.schema.topics import topic_models, topics
from chunav_store.writing.rollups import COUNTED_COLUMNS, recount

MAX_NAME = 80


class Topic(NamedTuple):
    id: int
    words: list[str]
    name: str | None = None
    current: bool = True  # False once the model has let it go; its posts keep its id

    @property
    def label(self) -> str:
        return self.name or ", ".join(self.words[:3])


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
        adding = insert(connection, topics)
        renewed = {name: adding.excluded[name] for name in ("words", "version")}
        connection.execute(
            adding.on_conflict_do_update(index_elements=["id"], set_=renewed),
            [{"id": id, "words": top, "version": model.version} for id, top in words.items()],
        )
    return True


def all_topics(database: Database) -> list[Topic]:
    """Every topic that has ever been, oldest first."""
    rows = database.rows(topics.select().order_by(topics.c.id))
    newest = max((row.version for row in rows), default=0)
    return [Topic(row.id, row.words, row.name, row.version == newest) for row in rows]


def topic_words(database: Database) -> dict[int, list[str]]:
    return {topic.id: topic.words for topic in all_topics(database)}


def topic_labels(database: Database) -> dict[int, str]:
    """What to call each topic: the name that a user gave it, or else its top three words."""
    return {topic.id: topic.label for topic in all_topics(database)}


def name_topics(database: Database, names: Mapping[int, str]) -> None:
    """All or none. A blank name takes the old one away."""
    known = topic_words(database)
    with database.transaction() as connection:
        for id, typed in names.items():
            name = " ".join(typed.split())
            if id not in known:
                raise ChunavError(f"there is no topic {id}; `chunav topics --all` lists them")
            if len(name) > MAX_NAME or any(category(letter) in ("Cc", "Cs") for letter in name):
                raise ChunavError(f"a topic's name must be text of at most {MAX_NAME} characters")
            connection.execute(topics.update().where(topics.c.id == id).values(name=name or None))


def last_seq(database: Database) -> int:
    return database.rows(sa.select(sa.func.max(posts.c.seq)))[0][0] or 0


def texts_between(database: Database, after: int, last: int, most: int) -> list[str]:
    """Up to `most` texts, newest first, spread evenly over these values of `seq`."""
    span = last - max(after, 0)
    taken = min(span, most)
    seqs = [last - n * span // taken for n in range(taken)]
    query = sa.select(posts.c.text).where(posts.c.seq.in_(seqs)).order_by(posts.c.seq.desc())
    return [row.text for row in database.rows(query)]


def texts_awaiting_topic(database: Database, most: int, last: int | None = None) -> dict[int, str]:
    """By `seq`, up to the `last` one."""
    query = sa.select(posts.c.seq, posts.c.text).where(posts.c.awaits_topic == sa.true())
    if last is not None:
        query = query.where(posts.c.seq <= last)
    return {row.seq: row.text for row in database.rows(query.limit(most))}


def give_topics(database: Database, topic_by_seq: Mapping[int, int | None]) -> None:
    """Settle posts that awaited a topic, None meaning that none fits, and move their counts."""
    groups = defaultdict(list)
    for seq, topic in topic_by_seq.items():
        groups[topic].append(seq)
    with database.writing() as connection:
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
