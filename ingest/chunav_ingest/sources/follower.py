"""Runs sources: a thread for each task, and one for each source that makes its posts durable."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_core.post import Event
from chunav_ingest.sources.bluesky import Bluesky
from chunav_ingest.sources.feed import Clock, Feed, Stopped
from chunav_ingest.sources.folder import Folder
from chunav_ingest.sources.mastodon import Mastodon
from chunav_ingest.sources.secrets import redact
from chunav_ingest.sources.source import Source, Task, Trouble, one_line
from chunav_ingest.sources.telegram import Telegram
from chunav_ingest.sources.x.source import X
from chunav_ingest.sources.youtube import YouTube
from chunav_store.database import Database, DatabaseUnavailable
from chunav_store.sources import load_source, save_source, set_active

log = logging.getLogger(__name__)
Deliver = Callable[[Sequence[Event]], None]
"""Returning proves that the events are durable. After an exception it gets them again."""

_KINDS = (Bluesky, Mastodon, X, YouTube, Telegram, Folder)
_STEADY = timedelta(minutes=1)  # a connection that lasts this long starts its back-off afresh
_BACKLOG = 500  # events; after this many, more are likely to be waiting
_DRAIN_SECONDS = 6


def open_sources(campaign: Campaign, database: Database) -> list[Source]:
    """The campaign's sources, of which there must be one."""
    kinds: list[Callable[[Campaign, Database], Source]] = [
        kind for kind in _KINDS if getattr(campaign.sources, kind.name).enabled
    ]
    if not kinds:
        raise ChunavError("every source is off; set `enabled = true` for one under [sources]")
    return [kind(campaign, database) for kind in kinds]


def back_off(error: Exception, failures: int) -> float:
    """X's schedule, which suits every service; longer where the service says how long."""
    status, wait = (error.status, error.wait) if isinstance(error, Trouble) else (500, None)
    if status is None:
        return wait or min(0.25 * failures, 16)
    first, longest = (60, 960) if status == 429 else (5, 320)
    return float(max(wait or 0, min(first * 2 ** min(failures - 1, 10), longest)))


@contextmanager
def following(
    sources: Sequence[Source], deliver: Deliver, stopping: threading.Event
) -> Iterator[None]:
    """Run the sources until the block ends, which sets `stopping`. Delivers one lot at a time.

    What is in hand at the end is delivered if that is quick, and otherwise read again next time.
    """
    database, turn, writers = sources[0].database, threading.Lock(), []

    def in_turn(events: Sequence[Event]) -> None:
        with turn:
            deliver(events)

    try:
        set_active(database, [source.name for source in sources])
        for source in sources:
            feed = source.feed = Feed(Clock(stopping), *load_source(database, source.name))
            writers.append(_spawn(_write, source, feed, in_turn, stopping))
            for task in source.tasks():
                _spawn(repeat, source.name, task, feed)
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + _DRAIN_SECONDS
        for writer in writers:
            writer.join(max(0, deadline - time.monotonic()))


def _write(source: Source, feed: Feed, deliver: Deliver, stopping: threading.Event) -> None:
    """Deliver what the source has read, and only then save the cursor that goes with it."""
    saved, events, is_last = None, list[Event](), False
    while not is_last:
        is_last = stopping.wait(0 if len(events) > _BACKLOG else source.campaign.batch.wait_seconds)
        events, cursor = feed.take()
        wait, delivered = 0.25, not events
        while True:
            try:
                if not delivered:
                    deliver(events)
                    delivered = True
                    source.delivered += len(events)
                feed.report(None)
                if (state := (feed.health, cursor)) != saved:
                    save_source(source.database, source.name, *state)
                    saved = state
                source.pulse.beat()
                break
            except Exception as error:
                if isinstance(error, ChunavError):
                    source.pulse.refused()
                _report(source.name, feed, error)
                with suppress(DatabaseUnavailable):
                    # The times stand still, so that a source that delivers nothing looks dead.
                    health = load_source(source.database, source.name)[1]
                    stuck, saved = health._replace(error=feed.health.error), None
                    save_source(source.database, source.name, stuck)
            if stopping.wait(wait):
                return
            wait = min(wait * 2, 10)


def repeat(name: str, task: Task, feed: Feed) -> None:
    """Run a task again and again until stopped, whatever it raises."""
    failures = 0
    with suppress(Stopped):
        while True:
            began = feed.now()
            try:
                rest = task(feed)
            except Stopped:
                raise
            except Exception as error:
                dropped = isinstance(error, Trouble) and error.status is None
                failures = 1 if dropped and feed.now() - began > _STEADY else failures + 1
                rest = back_off(error, failures)
                _report(name, feed, error)
            else:
                failures = 0
                feed.report(None)
            feed.sleep(rest)


def _report(name: str, feed: Feed, error: Exception) -> None:
    cause = str(error) if isinstance(error, ChunavError) else f"{type(error).__name__}: {error}"
    line = one_line(redact(cause))
    if feed.report(line):
        log.warning("%s: %s", name, line)


def _spawn(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
