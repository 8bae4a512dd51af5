"""Whether quiet means calm. Read afresh, as a monitor that has stopped raises no incident."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import sqlalchemy as sa

from chunav_core.settings.alerts import AlertSettings
from chunav_store.alerts.health import WorkerLag, active_sources
from chunav_store.database import Database
from chunav_store.schema.alerts import alert_checks, workers

_STALE = timedelta(minutes=5)


class Feed(NamedTuple):
    name: str
    last_contact: datetime | None
    last_post: datetime | None
    error: str | None
    status: Literal["live", "quiet", "out of reach"] = "live"


class Vitals(NamedTuple):
    feeds: list[Feed]
    workers: list[WorkerLag]  # those that are running
    behind: list[str]  # their names
    checked_at: datetime | None  # for spikes
    is_checking: bool


def read_feeds(
    database: Database, settings: AlertSettings, now: datetime, started: datetime | None = None
) -> list[Feed]:
    """A source that has never been reached, or never posted, is timed from `started`, if given."""

    def within(minutes: float, time: datetime | None) -> bool:
        time = time or started
        return time is not None and now - time <= timedelta(minutes=minutes)

    feeds = []
    for source in active_sources(database):
        feed = Feed(*source)
        if not within(settings.source_down_minutes, feed.last_contact):
            feed = feed._replace(status="out of reach")
        # A folder's files come when people bring them.
        elif feed.name != "folder" and not within(settings.source_quiet_minutes, feed.last_post):
            feed = feed._replace(status="quiet")
        feeds.append(feed)
    return feeds


def read_vitals(database: Database, settings: AlertSettings, now: datetime) -> Vitals:
    feeds = read_feeds(database, settings, now)
    running = workers.select().where(workers.c.seen_at >= now - _STALE).order_by("name")
    lags = [WorkerLag(*row) for row in database.rows(running)]
    behind = [lag.name for lag in lags if lag.lag_seconds > 60 * settings.worker_lag_minutes]
    checks = database.rows(sa.select(alert_checks.c.checked_at).filter_by(name="spike"))
    checked_at = checks[0].checked_at if checks else None
    return Vitals(feeds, lags, behind, checked_at, bool(checked_at and now - checked_at <= _STALE))
