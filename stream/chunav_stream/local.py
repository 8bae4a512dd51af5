"""The in-process runner, for a laptop."""

from collections.abc import Iterable, Iterator

from chunav_core.post import Event
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

_POSTS_BETWEEN_TOPIC_UPDATES = 50_000


def run_to_end(pipeline: Pipeline, events: Iterable[Event]) -> Iterator[Tally]:
    """Yield each batch's tally once it is committed. When exhausted, topics are settled too."""
    unlearnt = 0
    for batch in pipeline.batches(events):
        tally = pipeline.process(batch)
        yield tally
        unlearnt += tally.stored
        if unlearnt >= _POSTS_BETWEEN_TOPIC_UPDATES:
            pipeline.topics.update()
            unlearnt = 0
    pipeline.topics.update()
