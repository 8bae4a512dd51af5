"""Leases, so that any number of workers run a periodic job once in each period."""

from datetime import datetime, timedelta

from chunav_store.database import Database, insert
from chunav_store.schema.leases import leases


def take_lease(database: Database, job: str, now: datetime, period: timedelta) -> bool:
    """True for exactly one caller until `period` has passed."""
    with database.transaction() as connection:
        claim = (
            insert(connection, leases)
            .values(job=job, expires_at=now + period)
            .on_conflict_do_update(
                index_elements=["job"],
                set_={"expires_at": now + period},
                where=leases.c.expires_at <= now,
            )
        )
        return connection.execute(claim.returning(leases.c.job)).first() is not None
