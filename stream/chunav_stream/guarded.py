"""The pipeline of a process that must keep going: measured, and proof against a poison post."""

import logging
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from uuid import uuid4

from sqlalchemy.exc import DataError, DBAPIError

from chunav_classifier import Classifier
from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_core.post import Event, Post
from chunav_store.database import Database
from chunav_store.leases import take_lease
from chunav_store.rehearsal import Rehearsal, Rehearsed
from chunav_stream.monitoring import metrics
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

log = logging.getLogger(__name__)
SetAside = Callable[[Event, str], None]
"""Is given the event and the cause. Returning proves that they are kept."""

MOST_BLAMED = 50  # wordings in an hour, among all processes on one database
_PLAIN_TEXTS = (
    "Congress and BJP workers met voters in Bihar today",
    "पटना में आज मतदान के लिए लंबी कतारें लगी हैं",
    "சென்னையில் இன்று வாக்குப்பதிவு அமைதியாக நடந்தது",
)


class GuardedPipeline(Pipeline):
    """Sets a post aside only if it fails twice on its own while plain posts go through.

    A fault that spares plain posts but hits many others is stopped by `MOST_BLAMED`.
    """

    def __init__(
        self,
        database: Database,
        campaign: Campaign,
        classifier: Classifier,
        set_aside: SetAside | None = None,
        *,
        keep_all: bool = False,
    ) -> None:
        super().__init__(database, campaign, classifier, keep_all=keep_all)
        self.tally = Tally()
        self._set_aside = set_aside
        self._blamed: set[int] = set()
        stand_in = Rehearsal(database)
        self._rehearsal = cache(lambda: Pipeline(stand_in, campaign, classifier, keep_all=True))
        self.record(Tally())  # so that Prometheus sees each count start at 0

    def record(self, tally: Tally) -> Tally:
        self.tally += tally
        metrics.count(tally)
        return tally

    def process(self, batch: Sequence[Event], set_aside: SetAside | None = None) -> Tally:
        """Returning proves that each event is committed or set aside."""
        outcome = self._attempt(batch)
        if isinstance(outcome, Tally):
            return outcome
        if len(batch) > 1:
            total = Tally()
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                total += self.process(half, set_aside)
            return total
        self._rehearse()
        outcome = self._attempt(batch)
        if isinstance(outcome, Tally):
            return outcome
        if not ((keep := set_aside or self._set_aside) and batch and self._may_blame(batch[0])):
            raise outcome
        keep(batch[0], _cause(outcome))
        metrics.CRASHED.inc()
        return self.record(Tally(rejected=1))

    def excuse(self, events: Sequence[Event]) -> None:
        """These have been set aside before, so failing again says nothing of the pipeline."""
        self._blamed.update(map(_wording, events))

    def _attempt(self, batch: Sequence[Event]) -> Tally | Exception:
        began = time.perf_counter()
        try:
            tally = super().process(batch)
        except Exception as error:
            if not _may_be_a_posts_fault(error):
                raise
            return error
        metrics.BATCH_SECONDS.observe(time.perf_counter() - began)
        return self.record(tally)

    def _rehearse(self) -> None:
        """Raises unless plain posts can be judged and written. No cache has seen them."""
        now, new = datetime.now(UTC), uuid4().hex
        posts = [
            Post(source="rehearsal", id=f"{new}-{n}", text=f"{text} {new}", created_at=now)
            for n, text in enumerate(_PLAIN_TEXTS)
        ]
        with suppress(Rehearsed):
            self._rehearsal().process(posts)

    def _may_blame(self, event: Event) -> bool:
        if _wording(event) not in self._blamed:
            # Leases outlast a restart, which must not bring a new allowance.
            now, hour = datetime.now(UTC), timedelta(hours=1)
            names = (f"blame {n}" for n in range(MOST_BLAMED))
            if not any(take_lease(self.database, name, now, hour) for name in names):
                log.error("over %d texts failed within an hour: the fault is ours", MOST_BLAMED)
                return False
            self.excuse([event])
        return True


def _wording(event: Event) -> int:
    return hash(event.text if isinstance(event, Post) else event)


def _may_be_a_posts_fault(error: Exception) -> bool:
    if isinstance(error, DBAPIError):
        return isinstance(error, DataError)
    # torch says so in a RuntimeError.
    lacks_memory = isinstance(error, RuntimeError) and "memory" in str(error).lower()
    return not (lacks_memory or isinstance(error, (ChunavError, MemoryError, OSError, ImportError)))


def _cause(error: Exception) -> str:
    """Without the error's message, which may quote the post."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(place.filename).name}:{place.lineno}"
    return f"crashed the pipeline: {type(error).__name__} in {where}"
