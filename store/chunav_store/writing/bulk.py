"""Inserts of many rows, several times quicker than SQLAlchemy's own."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from chunav_store.database import Insert, insert, to_json
from chunav_store.schema import UtcTime


def add_rows(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[tuple[Any, ...]],
    *,
    summing: Sequence[str] = (),
) -> None:
    """Each row has a value for each of `filled_columns`.

    A row whose key is taken adds to the `summing` columns.
    """
    if not rows:
        return
    names = filled_columns(table)
    statement = insert(connection, table)
    if summing:
        statement = adding_up(statement, summing)
    if connection.dialect.name == "sqlite":
        columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
        for n, name in enumerate(names):
            if convert := _FOR_SQLITE.get(type(table.c[name].type)):
                columns[n] = map(convert, columns[n])
        sql = str(statement.compile(connection, column_keys=names))
        connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))
        return
    document = sa.literal([dict(zip(names, row, strict=True)) for row in rows], sa.JSON)
    row_type: Any = sa.literal_column(f"NULL::{table.name}")
    records = sa.func.json_populate_recordset(row_type, document).table_valued(*names)
    connection.execute(statement.from_select(names, sa.select(records)))


def filled_columns(table: sa.Table) -> list[str]:
    """All but the one that the database numbers."""
    return [column.name for column in table.c if column is not table.autoincrement_column]


def adding_up(statement: Insert, columns: Sequence[str]) -> Insert:
    """Where a row's key is taken, add to these columns of the row that is there."""
    table = statement.table
    totals = {name: table.c[name] + statement.excluded[name] for name in columns}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=totals)


def _time_as_text(time: datetime | None) -> str | None:
    return _utc_as_text(time.astimezone(UTC)) if time else None


@lru_cache(maxsize=16)  # a batch is stored at one time
def _utc_as_text(time: datetime) -> str:
    """As SQLAlchemy stores it."""
    return time.isoformat(" ", "microseconds")[: -len("+00:00")]


_FOR_SQLITE: dict[type, Callable[[Any], Any]] = {UtcTime: _time_as_text, sa.JSON: to_json}
