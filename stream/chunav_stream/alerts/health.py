"""Alarms about the monitor itself, so that quiet can be told from a dead feed."""

from datetime import datetime, timedelta

from chunav_core.settings.alerts import AlertSettings
from chunav_store.alerts.health import worker_lags
from chunav_store.alerts.incidents import Alarm
from chunav_store.alerts.vitals import read_feeds
from chunav_store.database import Database

_LEFT_AFTER = timedelta(minutes=5)  # without a report, a worker is taken to have left


def source_alarms(
    database: Database, settings: AlertSettings, started: datetime, now: datetime
) -> list[Alarm]:
    alarms = []
    for source in read_feeds(database, settings, now, started):
        if source.status == "out of reach":
            since, trouble = source.last_contact or started, "is out of reach"
        elif source.status == "quiet":
            since, trouble = source.last_post or started, "has sent no posts"
        else:
            continue
        key, title = f"source:{source.name}", f"The source {source.name} {trouble}"
        alarms.append(Alarm(key=key, title=title, since=since, latest=now, note=source.error))
    return alarms


def worker_alarms(database: Database, settings: AlertSettings, now: datetime) -> list[Alarm]:
    """One alarm for all workers. One that leaves is no trouble while another remains."""
    limit = timedelta(minutes=settings.worker_lag_minutes)
    workers = worker_lags(database, now)
    last_report = max((worker.seen_at for worker in workers), default=now)
    if now - last_report > max(limit, _LEFT_AFTER):
        return [Alarm(key="worker", title="No worker is running", since=last_report, latest=now)]
    present = [worker for worker in workers if last_report - worker.seen_at <= _LEFT_AFTER]
    behind = [worker for worker in present if worker.lag_seconds > limit.total_seconds()]
    if not behind:
        return []
    worst = max(behind, key=lambda worker: worker.lag_seconds)
    return [
        Alarm(
            key="worker",
            title=f"Workers falling behind: {len(behind)} of {len(present)}",
            since=worst.seen_at - timedelta(seconds=worst.lag_seconds),
            latest=now,
            note=f"{worst.name} is {worst.lag_seconds / 60:,.0f} minutes behind",
        )
    ]
