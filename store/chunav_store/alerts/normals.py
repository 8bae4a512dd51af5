"""Each series against its own normal, hour by hour, as the spike detector last saw it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from chunav_store.database import Database, insert
from chunav_store.schema.alerts import normals

_FIGURES = ("judged", "flagged", "expected")


class Standing(NamedTuple):
    """`expected` is the flagged posts that are normal for `judged`; None while that is unknown.

    The counts leave out any account's repeats, so they can be lower than a query's.
    """

    series: str
    since: datetime
    judged: int
    flagged: int
    expected: float | None


def save_normals(database: Database, hours: Sequence[Standing]) -> None:
    rows = [
        {"hour": int(one.since.timestamp()), "series": one.series}
        | {name: getattr(one, name) for name in _FIGURES}
        for one in sorted(hours)  # so that overlapping runs cannot deadlock
    ]
    if rows:
        with database.transaction() as connection:
            saving = insert(connection, normals)
            figures = {name: saving.excluded[name] for name in _FIGURES}
            keys = ["hour", "series"]
            connection.execute(
                saving.on_conflict_do_update(index_elements=keys, set_=figures), rows
            )


def hourly_standings(
    database: Database, series: str, since: datetime, until: datetime
) -> list[Standing]:
    """One for each UTC hour in which the series had posts, for a chart."""
    query = normals.select().filter_by(series=series).order_by("hour")
    query = query.where(normals.c.hour >= _hour(since), normals.c.hour < until.timestamp())
    return [Standing(series, _time(hour), *rest) for hour, _, *rest in database.rows(query)]


def _hour(time: datetime) -> int:
    return int(time.timestamp()) // 3600 * 3600


def _time(hour: int) -> datetime:
    return datetime.fromtimestamp(hour, UTC)
