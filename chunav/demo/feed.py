"""Feeds the invented election to the real pipeline: its past at once, then as time passes."""

import threading
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from chunav.demo.election import invent_posts
from chunav.demo.scenes import staged_posts
from chunav_core.post import Post
from chunav_store.sources import Health, save_source, set_active
from chunav_stream.alerts.jobs import alert_jobs
from chunav_stream.jobs import start_jobs
from chunav_stream.local import run_to_end
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

_HISTORY = timedelta(hours=36)
_SURGE = timedelta(hours=3)
_NEWS = timedelta(hours=1)  # learnt from apart, so that the rumour in it gets a topic of its own
_OUTAGE = timedelta(minutes=40)
_LIVE_PACE = 3  # so that the page moves while it is watched


class DemoFeed(threading.Thread):
    def __init__(self, pipeline: Pipeline, opening: datetime) -> None:
        super().__init__(name="demo", daemon=True)
        self.tally = Tally()
        self._pipeline, self._opening = pipeline, opening
        self._stopping = threading.Event()

    def catch_up(self) -> None:
        """Store the past, and check it for incidents. Call it before `start`."""
        database, now = self._pipeline.database, self._opening
        set_active(database, ["demo", "demo-outage"])
        save_source(database, "demo", Health(now, now))
        lost = Health(now - _OUTAGE, now - _OUTAGE, "An invented outage, to show a dead feed")
        save_source(database, "demo-outage", lost)
        for start, end in pairwise([now - _HISTORY, now - _NEWS, now]):
            for tally in run_to_end(self._pipeline, self._posts(start, end)):
                self.tally += tally
        for job in alert_jobs(database, self._pipeline.campaign):
            job.run()

    def run(self) -> None:
        start_jobs(self._pipeline, self._stopping)
        fed_to = self._opening
        while not self._stopping.wait(1):
            now = datetime.now(UTC)
            for batch in self._pipeline.batches(self._posts(fed_to, now, _LIVE_PACE)):
                self.tally += self._pipeline.process(batch)
                save_source(self._pipeline.database, "demo", Health(now, now))
            fed_to = now

    def stop(self) -> None:
        self._stopping.set()
        self.join(timeout=8)

    def _posts(self, start: datetime, end: datetime, pace: float = 1) -> list[Post]:
        everyday = invent_posts(start, end, surge_from=self._opening - _SURGE, pace=pace)
        staged = staged_posts(start, end, self._opening)
        return sorted([*everyday, *staged], key=lambda post: post.created_at)
