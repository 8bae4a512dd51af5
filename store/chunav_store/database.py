"""Connections and transactions, on Postgres or SQLite."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from chunav_core.errors import ChunavError
from chunav_store.migrations import upgrade

_CONNECT_ARGUMENTS: dict[str, dict[str, Any]] = {
    "sqlite": {"timeout": 60},
    "postgresql": {"connect_timeout": 10, "client_encoding": "utf8", "keepalives_idle": 30},
}
_POSTGRES_SETTINGS = (
    "jit = off",  # compiling a query takes longer than running it
    "plan_cache_mode = force_custom_plan",  # the best plan depends on the filters' values
    "random_page_cost = 1.1",  # as on a solid-state disk
    "work_mem = '64MB'",  # with less, a search reads every post near a match
)
Insert = postgresql.Insert | sqlite.Insert
_WRITE_LOCK = 0x706F737473  # "posts"


class DatabaseUnavailable(ChunavError):
    """The database is down, busy or full. Every write here is safe to try again."""


class Database:
    """Opens the database and brings its schema up to date. Safe to share between threads.

    With `bulk`, SQLite waits for the disk only now and then, and on `close`. A kill loses nothing,
    but a power cut may undo the last few transactions, so the caller must be able to repeat them.
    Without `migrate`, nothing is opened or changed until it is asked something.
    """

    def __init__(
        self, url: str, *, must_exist: bool = False, bulk: bool = False, migrate: bool = True
    ) -> None:
        self.url = _parse(url)
        self.name = self.url.set(query={}).render_as_string(hide_password=True)
        backend = self.url.get_backend_name()
        if must_exist and backend == "sqlite" and not Path(self.url.database or "").is_file():
            raise ChunavError(f"no database at {self.name}; `chunav run FILE` makes one")
        self._engine = sa.create_engine(
            self.url,
            connect_args=_CONNECT_ARGUMENTS[backend],
            json_serializer=to_json,
            pool_pre_ping=True,
            hide_parameters=True,  # errors must not carry posts into logs
        )
        if backend != "sqlite":
            sa.event.listen(self._engine, "connect", _tune_postgres)
        elif bulk:
            sa.event.listen(self._engine, "connect", _begin_bulk)
            sa.event.listen(self._engine, "close", _end_bulk)
        if migrate:
            try:
                with self.transaction() as connection:
                    upgrade(connection)
            except DBAPIError as error:
                raise ChunavError(self._explain(error)) from None

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Commits on leaving; rolls back on any error."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except (OperationalError, InterfaceError) as error:
            raise DatabaseUnavailable(self._explain(error)) from None

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that waits its turn, so that no other such one changes what it reads."""
        with self.transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA cache_size = -65536")  # KiB
                connection.exec_driver_sql("PRAGMA secure_delete = ON")  # overwrite erased text
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITE_LOCK)))
            yield connection

    def rows(self, query: sa.Executable) -> list[sa.Row[*tuple[Any, ...]]]:
        with self.transaction() as connection:
            return list(connection.execute(query))

    def close(self) -> None:
        self._engine.dispose()

    def _explain(self, error: DBAPIError) -> str:
        cause = str(error.orig).partition("\n")[0]
        return f"cannot use the database at {self.name}: {cause}"


def insert(connection: sa.Connection, table: sa.Table) -> Insert:
    """An INSERT that can take ON CONFLICT."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def among(
    connection: sa.Connection, column: sa.ColumnElement[Any], values: Collection[Any]
) -> sa.ColumnElement[bool]:
    """`column IN values` with one parameter, which is quicker and has no limit of length."""
    if connection.dialect.name == "sqlite":
        listed = sa.func.json_each(sa.literal(list(values), sa.JSON)).table_valued("value")
        return column.in_(sa.select(listed.c.value))
    return column == sa.any_(array(values, column.type))


def array(values: Collection[Any], of: sa.types.TypeEngine[Any]) -> sa.ColumnElement[Any]:
    """For Postgres. Its driver is slow to write a list of numbers, so we do."""
    if isinstance(of, sa.Integer):
        listed = f"{{{to_json(list(values))[1:-1]}}}"
        return sa.cast(sa.literal(listed, sa.types.NullType()), postgresql.ARRAY(of))
    return sa.literal(list(values), postgresql.ARRAY(of))


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _tune_postgres(connection: Any, _: object) -> None:
    for setting in _POSTGRES_SETTINGS:
        connection.execute(f"SET {setting}")
    connection.commit()


def _begin_bulk(connection: Any, _: object) -> None:
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA wal_autocheckpoint = 16000")  # pages; a batch changes about 2,000


def _end_bulk(connection: Any, _: object) -> None:
    with suppress(connection.OperationalError):  # on a full disk, the log keeps it all
        connection.execute("PRAGMA wal_checkpoint")


def _parse(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (ArgumentError, ValueError):
        raise ChunavError(
            "the database must be a URL, such as sqlite:///chunav.db or postgresql://user@host/name"
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise ChunavError(f"the database must be Postgres or SQLite, not {url.get_backend_name()}")
    if url.database in (None, "", ":memory:"):
        raise ChunavError("a SQLite database must be a file, such as sqlite:///chunav.db")
    return url.set(drivername="sqlite")
