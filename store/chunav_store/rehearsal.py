"""A database that keeps nothing, to try whether a write would work."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from chunav_store.database import Database


class Rehearsed(Exception):
    """The write went through, and was rolled back."""


class Rehearsal(Database):
    """Shares the real database's connections. Its first write ends in `Rehearsed`."""

    def __init__(self, real: Database) -> None:
        vars(self).update(vars(real))

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with super().transaction() as connection:
            yield connection
            connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with super().writing() as connection:
            yield connection
            raise Rehearsed
