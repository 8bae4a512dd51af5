"""Whether sources are in touch, and how far behind each Kafka worker is."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from chunav_store.database import Database, insert
from chunav_store.schema.alerts import workers
from chunav_store.schema.sources import sources

_FORGOTTEN_AFTER = timedelta(days=1)


class WorkerLag(NamedTuple):
    name: str
    seen_at: datetime
    lag_seconds: float


def active_sources(database: Database) -> list[Any]:
    columns = sources.c["name", "last_contact", "last_post", "error"]
    return database.rows(sa.select(*columns).where(sources.c.active).order_by("name"))


def report_lag(database: Database, name: str, lag: timedelta, now: datetime | None = None) -> None:
    """Say how old the records in hand are, or zero when idle, at least once a minute."""
    now = now or datetime.now(UTC)
    report = {"seen_at": now, "lag_seconds": max(lag.total_seconds(), 0)}
    with database.transaction() as connection:
        saving = insert(connection, workers).values(name=name, **report)
        connection.execute(saving.on_conflict_do_update(index_elements=["name"], set_=report))


def forget_workers(database: Database) -> None:
    """Expect no worker from now on. One that is running reports again within seconds."""
    with database.transaction() as connection:
        connection.execute(workers.delete())


def worker_lags(database: Database, now: datetime) -> list[WorkerLag]:
    """Each worker's last report. Those a day old are forgotten, but for the newest of all."""
    newest = sa.select(sa.func.max(workers.alias().c.seen_at)).scalar_subquery()
    is_forgotten = (workers.c.seen_at < now - _FORGOTTEN_AFTER) & (workers.c.seen_at < newest)
    with database.transaction() as connection:
        connection.execute(workers.delete().where(is_forgotten))
        return [WorkerLag(*row) for row in connection.execute(workers.select().order_by("name"))]
