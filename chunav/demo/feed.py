"""Feeds the invented election to the real pipeline: the last day at once, then as time passes."""

import threading
from datetime import UTC, datetime, timedelta

from chunav.demo.election import invent_posts
from chunav_stream.jobs import start_jobs
from chunav_stream.local import run_to_end
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

_HISTORY = timedelta(days=1)
_SURGE = timedelta(hours=3)
_LIVE_PACE = 3  # so that the page moves while it is watched


class DemoFeed(threading.Thread):
    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(name="demo", daemon=True)
        self.tally = Tally()
        self._pipeline = pipeline
        self._stopping = threading.Event()

    def run(self) -> None:
        fed_to = datetime.now(UTC)
        surge_from = fed_to - _SURGE
        history = invent_posts(fed_to - _HISTORY, fed_to, surge_from=surge_from)
        for tally in run_to_end(self._pipeline, history):
            self.tally += tally
        start_jobs(self._pipeline, self._stopping)
        while not self._stopping.wait(1):
            now = datetime.now(UTC)
            posts = invent_posts(fed_to, now, surge_from=surge_from, pace=_LIVE_PACE)
            for batch in self._pipeline.batches(posts):
                self.tally += self._pipeline.process(batch)
            fed_to = now

    def stop(self) -> None:
        self._stopping.set()
        self.join(timeout=8)
