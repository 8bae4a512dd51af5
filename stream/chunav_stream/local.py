"""The in-process runner, for a laptop."""

from collections.abc import Iterable, Iterator

from chunav_core.post import Post
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

_POSTS_BETWEEN_TOPIC_UPDATES = 50_000


def run_to_end(pipeline: Pipeline, posts: Iterable[Post]) -> Iterator[Tally]:
    """Yield each batch's tally once it is committed. When exhausted, topics are settled too."""
    unlearnt = 0
    for batch in pipeline.batches(posts):
        tally = pipeline.process(batch)
        yield tally
        unlearnt += tally.stored
        if unlearnt >= _POSTS_BETWEEN_TOPIC_UPDATES:
            pipeline.topics.update()
            unlearnt = 0
    pipeline.topics.update()
