"""What the second process of a large run does. The first is in `local`."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import chunav_stream.topics.lda  # noqa: F401  gensim loads while the first process reads
from chunav_store.database import Database
from chunav_store.writing.posts import unseen
from chunav_stream.storing import JudgedBatch, Storer
from chunav_stream.tally import Tally


def store_stretches(messages: Iterator[Any]) -> Iterator[Tally]:
    """First come the database and topic settings. Each stretch is its texts, batches and None."""
    url, settings = next(messages)
    with closing(Database(url, bulk=True)) as database:
        storer = Storer(database, settings)
        for texts in messages:
            batches = (_still_unseen(database, batch) for batch in iter(messages.__next__, None))
            yield from storer.store_stretch(texts, batches)


def _still_unseen(database: Database, batch: JudgedBatch) -> JudgedBatch:
    """It was judged before the last few batches were stored, and may repeat their posts."""
    posts = [judged.post for judged in batch.kept] + [post for post, _ in batch.drops]
    if len(new := unseen(database, posts)) == len(posts):
        return batch
    wanted = set(new)
    kept = [judged for judged in batch.kept if judged.post in wanted]
    drops = [(post, reason) for post, reason in batch.drops if post in wanted]
    return JudgedBatch(batch.arrivals, kept, drops, batch.deletions)
