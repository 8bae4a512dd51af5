"""Keeps one process in step with the topic model that all of them share."""

from collections.abc import Sequence
from typing import NamedTuple

from chunav_core.settings.topics import TopicSettings
from chunav_store import topics as store
from chunav_store.database import Database
from chunav_stream.topics.learning import learn
from chunav_stream.topics.model import TopicModel

SAMPLE = 5_000  # posts that one update learns from, at most
EARLIER = 2_000  # posts before those, to compare them with
_BACKFILL = 5_000  # posts to a transaction


class _Held(NamedTuple):
    version: int = 0
    learnt_to: int = 0
    model: TopicModel = TopicModel()


class TopicKeeper:
    """`assign` and `update` may run in different threads; neither waits for the other."""

    def __init__(self, database: Database, settings: TopicSettings) -> None:
        self._database = database
        self._settings = settings
        self._held = _Held()

    def assign(self, texts: Sequence[str]) -> list[int | None]:
        """None before the first model, and for a text of unknown words; `update` tries again."""
        return self._newest().model.assign(texts)

    def update(self) -> None:
        """Learn from the posts stored since the last update, and settle those with no topic."""
        held, last = self._newest(), store.last_seq(self._database)
        if last > held.learnt_to:
            self._learn(held, last)
        model = self._newest().model
        while model.identities and (
            waiting := store.texts_awaiting_topic(self._database, _BACKFILL, last)
        ):
            topics = model.assign(list(waiting.values()))
            store.give_topics(self._database, dict(zip(waiting, topics, strict=True)))

    def _learn(self, held: _Held, last: int) -> None:
        database, start = self._database, held.learnt_to
        texts = store.texts_between(database, start, last, SAMPLE)
        earlier = store.texts_between(database, start - max(EARLIER, last - start), start, EARLIER)
        named = {topic.id for topic in store.all_topics(database) if topic.name}
        if model := learn(held.model, texts, self._settings, earlier, named):
            saved = store.SavedModel(held.version + 1, last, model.to_bytes())
            store.save_model(database, saved, model.top_words)

    def _newest(self) -> _Held:
        if saved := store.model_newer_than(self._database, self._held.version):
            self._held = _Held(saved.version, saved.learnt_to, TopicModel.from_bytes(saved.data))
        return self._held
