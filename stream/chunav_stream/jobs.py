"""Periodic work, run beside classification by a worker, `watch` and the demo."""

import threading
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from chunav_ingest.records import keys_named
from chunav_store.database import Database
from chunav_store.writing.deletions import expire_tombstones
from chunav_store.writing.retention import enforce_retention
from chunav_store.writing.summaries import summarise
from chunav_stream.alerts.jobs import alert_jobs
from chunav_stream.periodic import Job, run_jobs
from chunav_stream.pipeline import Pipeline

Waiting = Callable[[], Iterable[bytes]]
"""Gives the records that have been set aside, and may yet be replayed."""


def start_jobs(pipeline: Pipeline, stopping: threading.Event, waiting: Waiting = tuple) -> None:
    """Run them until `stopping` is set. Raises if an alert channel is not set up."""
    database, campaign = pipeline.database, pipeline.campaign
    jobs = [
        Job("topics", timedelta(seconds=campaign.topics.update_seconds), pipeline.topics.update),
        Job("summaries", timedelta(minutes=1), partial(summarise, database)),
        Job("tombstones", timedelta(hours=1), partial(forget_deletions, database, waiting)),
        Job(
            "retention", timedelta(hours=1), partial(enforce_retention, database, campaign.privacy)
        ),
        *alert_jobs(database, campaign),
    ]
    run_jobs(jobs, database, stopping)


def forget_deletions(database: Database, waiting: Waiting) -> None:
    """But not those of waiting posts, which a replay would then bring back."""
    expire_tombstones(database, awaited={key for record in waiting() for key in keys_named(record)})
