"""Periodic work, run beside classification by every long-lived process."""

import logging
import threading
from datetime import UTC, datetime, timedelta
from functools import partial

from chunav_store.database import Database, DatabaseUnavailable
from chunav_store.deletions import expire_tombstones
from chunav_store.leases import take_lease
from chunav_store.retention import enforce_retention
from chunav_stream.alerts.jobs import alert_jobs
from chunav_stream.job import Job
from chunav_stream.pipeline import Pipeline

log = logging.getLogger(__name__)
_LONGEST_NAP = 5.0  # seconds between tries for a lease


def start_jobs(pipeline: Pipeline, stopping: threading.Event) -> None:
    """Give each job a thread until `stopping` is set. Raises if an alert channel is not set up."""
    database, campaign = pipeline.database, pipeline.campaign
    jobs = [
        Job("topics", timedelta(seconds=campaign.topics.update_seconds), pipeline.topics.update),
        Job("tombstones", timedelta(hours=1), partial(expire_tombstones, database)),
        Job(
            "retention", timedelta(hours=1), partial(enforce_retention, database, campaign.privacy)
        ),
        *alert_jobs(database, campaign),
    ]
    for job in jobs:
        arguments = (job, database, stopping)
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
