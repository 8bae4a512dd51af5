"""Periodic work, run beside classification by every long-lived process."""

import logging
import threading
from datetime import UTC, datetime, timedelta

from chunav_store.database import Database, DatabaseUnavailable
from chunav_store.leases import take_lease
from chunav_stream.job import Job
from chunav_stream.pipeline import Pipeline

log = logging.getLogger(__name__)
_LONGEST_NAP = 5.0  # seconds between tries for a lease


def start_jobs(pipeline: Pipeline, stopping: threading.Event) -> None:
    """Give each job a thread until `stopping` is set."""
    period = timedelta(seconds=pipeline.campaign.topics.update_seconds)
    for job in [Job("topics", period, pipeline.topics.update)]:
        arguments = (job, pipeline.database, stopping)
        threading.Thread(target=_repeat, args=arguments, name=job.name, daemon=True).start()


def _repeat(job: Job, database: Database, stopping: threading.Event) -> None:
    while not stopping.wait(min(_LONGEST_NAP, job.period.total_seconds())):
        try:
            if take_lease(database, job.name, datetime.now(UTC), job.period):
                job.run()
        except DatabaseUnavailable as error:
            log.warning("%s: %s", job.name, error)
        except Exception:
            log.exception("%s failed, and will run again", job.name)
