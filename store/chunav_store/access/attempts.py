"""The limit on failed sign-ins. It is kept in the database, so a restart does not lift it."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_store.access.credentials import digest
from chunav_store.database import Database
from chunav_store.schema.accounts import failed_sign_ins as failures

WINDOW = timedelta(minutes=15)
# The tight limit is on the pair, so that one stranger cannot lock an observer out.
MOST_FOR_A_PAIR = 5
MOST_FOR_A_NAME_OR_ADDRESS = 50


class TooManyAttempts(ChunavError):
    pass


def count_attempt(database: Database, name: str, address: str, now: datetime) -> None:
    """Counts it as failed until told otherwise, so that attempts made at once cannot slip past."""
    attempt = {"name_digest": digest(name), "address": address, "at": now}
    with database.transaction() as connection:
        connection.execute(failures.delete().where(failures.c.at <= now - WINDOW))
        number = connection.scalar(failures.insert().values(attempt).returning(failures.c.id))
    same_name, same_address = failures.c.name_digest == digest(name), failures.c.address == address
    kinds = (same_name & same_address, same_name, same_address)
    pair, *either = database.rows(sa.select(*(sa.func.count().filter(k) for k in kinds)))[0]
    if pair > MOST_FOR_A_PAIR or max(either) > MOST_FOR_A_NAME_OR_ADDRESS:
        with database.transaction() as connection:  # a refusal does not lengthen the wait
            connection.execute(failures.delete().where(failures.c.id == number))
        minutes = WINDOW // timedelta(minutes=1)
        raise TooManyAttempts(
            f"too many failed attempts; wait {minutes} minutes, or ask an admin to unlock you"
        )


def forget_failures(connection: sa.Connection, name: str, address: str | None = None) -> None:
    """From this address, or from all."""
    here = sa.true() if address is None else failures.c.address == address
    connection.execute(failures.delete().where(failures.c.name_digest == digest(name), here))
