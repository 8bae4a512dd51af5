"""The runner for files."""

from collections.abc import Iterable, Iterator
from itertools import islice

from chunav_core.post import Event, Post
from chunav_stream.pipeline import Pipeline
from chunav_stream.second_process import SecondProcess
from chunav_stream.tally import Tally

# Topics are learnt a stretch ahead of the posts being stored, so a stretch is held in memory.
_STRETCH_POSTS = 50_000
_STRETCH_CHARACTERS = 30_000_000
_MOST_AHEAD = 8  # batches that are judged and not yet stored


def run_to_end(pipeline: Pipeline, events: Iterable[Event]) -> Iterator[Tally]:
    """Yield each batch's tally once it is committed. When exhausted, topics are settled too."""
    for stretch in _stretches(events):
        batches = map(pipeline.judge, pipeline.batches(stretch))
        yield from pipeline.storer.store_stretch(pipeline.texts_to_come(stretch), batches)


def run_on_two_cores(
    pipeline: Pipeline, events: Iterable[Event], storer: SecondProcess
) -> Iterator[Tally]:
    """The same, with a process of `second_storer` that stores while this one judges.

    If it is interrupted or fails, the batches that it has judged are stored first.
    """
    url = pipeline.database.url.render_as_string(hide_password=False)
    storer.send((url, pipeline.campaign.topics))
    try:
        yield from _judge_ahead(pipeline, events, storer)
    except (Exception, KeyboardInterrupt):
        yield from storer.finish()
        raise
    yield from storer.finish()


def _judge_ahead(
    pipeline: Pipeline, events: Iterable[Event], storer: SecondProcess
) -> Iterator[Tally]:
    ahead = 0
    for stretch in _stretches(events):
        yield from islice(storer, ahead)
        ahead = 0
        storer.send(pipeline.texts_to_come(stretch))
        for batch in pipeline.batches(stretch):
            storer.send(pipeline.judge(batch))
            ahead += 1
            while ahead and (ahead >= _MOST_AHEAD or storer.has_reply()):
                yield next(storer)
                ahead -= 1
        storer.send(None)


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
