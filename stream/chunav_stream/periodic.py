"""Periodic work, done once in each period however many processes offer to."""

import logging
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from chunav_core.errors import ChunavError
from chunav_store.database import Database
from chunav_store.leases import take_lease

log = logging.getLogger(__name__)
_LONGEST_NAP = 5.0  # seconds between tries for a lease


class Job(NamedTuple):
    """`run` must be safe to kill at any point, and to overlap with a slow run of itself."""

    name: str
    period: timedelta
    run: Callable[[], object]


def run_jobs(jobs: Iterable[Job], database: Database, stopping: threading.Event) -> None:
    """Give each job a thread until `stopping` is set."""
    for job in jobs:
        arguments = (job, database, stopping)
        threading.Thread(target=_repeat, args=arguments, name=job.name, daemon=True).start()


def _repeat(job: Job, database: Database, stopping: threading.Event) -> None:
    while not stopping.wait(min(_LONGEST_NAP, job.period.total_seconds())):
        try:
            if take_lease(database, job.name, datetime.now(UTC), job.period):
                job.run()
        except ChunavError as error:
            log.warning("%s: %s", job.name, error)
        except Exception:
            log.exception("%s failed, and will run again", job.name)
