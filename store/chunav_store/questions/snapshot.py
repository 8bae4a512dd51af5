"""Several questions, all answered as of one moment."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from chunav_store.database import Database


class _Frozen(Database):
    def __init__(self, database: Database, connection: sa.Connection) -> None:
        self.url, self.name, self._connection = database.url, database.name, connection

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        yield self._connection


@contextmanager
def snapshot(database: Database) -> Iterator[Database]:
    """For reading, in one thread. It does not see what is stored meanwhile, nor hold that up."""
    if isinstance(database, _Frozen):
        yield database
        return
    with database.transaction() as connection:
        is_sqlite = connection.dialect.name == "sqlite"
        repeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
        connection.exec_driver_sql("BEGIN" if is_sqlite else repeatable)
        yield _Frozen(database, connection)
