"""The in-process runner, for files."""

from collections.abc import Iterable, Iterator

from chunav_core.post import Event, Post
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

# Topics are learnt a stretch ahead of the posts being stored, so a stretch is held in memory.
_STRETCH_POSTS = 50_000
_STRETCH_CHARACTERS = 30_000_000


def run_to_end(pipeline: Pipeline, events: Iterable[Event]) -> Iterator[Tally]:
    """Yield each batch's tally once it is committed. When exhausted, topics are settled too."""
    for stretch in _stretches(events):
        with pipeline.topics.foreseeing(pipeline.texts_to_come(stretch)):
            yield from map(pipeline.process, pipeline.batches(stretch))


def _stretches(events: Iterable[Event]) -> Iterator[list[Event]]:
    stretch: list[Event] = []
    characters = 0
    for event in events:
        stretch.append(event)
        characters += len(event.text) if isinstance(event, Post) else 0
        if len(stretch) == _STRETCH_POSTS or characters >= _STRETCH_CHARACTERS:
            yield stretch
            stretch, characters = [], 0
    if stretch:
        yield stretch
