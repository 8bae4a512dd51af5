"""Periodic work, run beside classification by a worker, `watch` and the demo."""

import threading
from datetime import timedelta
from functools import partial

from chunav_store.writing.deletions import expire_tombstones
from chunav_store.writing.retention import enforce_retention
from chunav_store.writing.summaries import summarise
from chunav_stream.alerts.jobs import alert_jobs
from chunav_stream.periodic import Job, run_jobs
from chunav_stream.pipeline import Pipeline


def start_jobs(pipeline: Pipeline, stopping: threading.Event) -> None:
    """Run them until `stopping` is set. Raises if an alert channel is not set up."""
    database, campaign = pipeline.database, pipeline.campaign
    jobs = [
        Job("topics", timedelta(seconds=campaign.topics.update_seconds), pipeline.topics.update),
        Job("summaries", timedelta(minutes=1), partial(summarise, database)),
        Job("tombstones", timedelta(hours=1), partial(expire_tombstones, database)),
        Job(
            "retention", timedelta(hours=1), partial(enforce_retention, database, campaign.privacy)
        ),
        *alert_jobs(database, campaign),
    ]
    run_jobs(jobs, database, stopping)
