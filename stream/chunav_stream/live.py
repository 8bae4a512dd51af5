"""The in-process runner for live sources."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from chunav_core.post import Event
from chunav_ingest.sources.folder import folders
from chunav_ingest.sources.follower import following
from chunav_ingest.sources.source import Source
from chunav_stream.failed_posts import kept_records
from chunav_stream.jobs import start_jobs
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally


@contextmanager
def running_live(pipeline: Pipeline, sources: Sequence[Source]) -> Iterator[Tally]:
    """Sources feed the pipeline and periodic jobs run, until the block ends."""
    total, stopping = Tally(), threading.Event()

    def store(events: Sequence[Event]) -> None:
        nonlocal total
        for batch in pipeline.batches(events):
            total += pipeline.process(batch)

    _, rejected = folders(pipeline.campaign.sources.folder)
    start_jobs(pipeline, stopping, partial(kept_records, rejected))
    with following(sources, store, stopping):
        yield total
