"""Keeps one process in step with the topic model that all of them share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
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
            texts = store.texts_between(self._database, held.learnt_to, last, SAMPLE)
            self._learn(held, texts, last - held.learnt_to, last)
        model = self._newest().model
        while model.identities and (
            waiting := store.texts_awaiting_topic(self._database, _BACKFILL, last)
        ):
            topics = model.assign(list(waiting.values()))
            store.give_topics(self._database, dict(zip(waiting, topics, strict=True)))

    @contextmanager
    def foreseeing(self, texts: Sequence[str]) -> Iterator[None]:
        """Learn first from the new posts that the block will store, then update.

        They get their topics as they are stored, which is quicker than settling them afterwards,
        and lets even a narrative's first posts have its topic.
        """
        self.update()
        held = self._newest()
        sample = Random(0).sample(texts, min(SAMPLE, len(texts)))
        learnt = self._learn(held, sample, len(texts), held.learnt_to)
        yield
        if learnt:
            held = self._newest()
            self._save(held, held.model, store.last_seq(self._database))
        self.update()

    def _learn(self, held: _Held, texts: Sequence[str], span: int, learnt_to: int) -> bool:
        """The texts stand for `span` posts, and are compared with as many before them."""
        database, start = self._database, held.learnt_to
        earlier = store.texts_between(database, start - max(EARLIER, span), start, EARLIER)
        named = {topic.id for topic in store.all_topics(database) if topic.name}
        model = learn(held.model, texts, self._settings, earlier, named)
        return model is not None and self._save(held, model, learnt_to)

    def _save(self, held: _Held, model: TopicModel, learnt_to: int) -> bool:
        saved = store.SavedModel(held.version + 1, learnt_to, model.to_bytes())
        return store.save_model(self._database, saved, model.top_words)

    def _newest(self) -> _Held:
        if saved := store.model_newer_than(self._database, self._held.version):
            self._held = _Held(saved.version, saved.learnt_to, TopicModel.from_bytes(saved.data))
        return self._held
