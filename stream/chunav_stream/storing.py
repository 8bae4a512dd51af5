"""The second half of the work on a batch: topics and the write. It needs no classifier."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from chunav_core.filter import DropReason
from chunav_core.post import Deletion, Post
from chunav_core.settings.topics import TopicSettings
from chunav_store.database import Database
from chunav_store.writing.posts import JudgedPost, apply_batch
from chunav_stream.tally import Tally
from chunav_stream.topics.keeper import TopicKeeper


class JudgedBatch(msgspec.Struct):
    arrivals: int  # posts, with those that were stored before
    kept: list[JudgedPost]  # as yet with no topic
    drops: list[tuple[Post, DropReason]]
    deletions: list[Deletion]

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times quicker than pickling each post."""
        return _unpack, (msgspec.msgpack.encode(self),)


def _unpack(packed: bytes) -> JudgedBatch:
    return msgspec.msgpack.decode(packed, type=JudgedBatch)


class Storer:
    def __init__(self, database: Database, settings: TopicSettings) -> None:
        self.topics = TopicKeeper(database, settings)
        self._database = database

    def store(self, batch: JudgedBatch) -> Tally:
        """Returning proves that the batch is committed."""
        topics = self.topics.assign([judged.post.text for judged in batch.kept])
        kept = [
            JudgedPost(post, judgement, placement, topic, actors)
            for (post, judgement, placement, _, actors), topic in zip(
                batch.kept, topics, strict=True
            )
        ]
        stored, edits = apply_batch(self._database, kept, dict(batch.drops), batch.deletions)
        return Tally(
            stored=stored,
            duplicate=batch.arrivals - len(batch.drops) - stored - edits,
            filtered=Counter(reason for _, reason in batch.drops),
            edits=edits,
            deletions=len(batch.deletions),
        )

    def store_stretch(
        self, texts: Sequence[str], batches: Iterable[JudgedBatch]
    ) -> Iterator[Tally]:
        """Learn topics from a sample of the batches' texts, and then store each."""
        with self.topics.foreseeing(texts):
            yield from map(self.store, batches)
