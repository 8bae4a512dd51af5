"""Each series against its own normal, hour by hour, as the spike detector last saw it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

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

    @property
    def times_normal(self) -> float | None:
        return self.flagged / self.expected if self.expected else None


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


def standings(database: Database, group: str, since: datetime) -> dict[str, Standing]:
    """Every `state`, `target`, `actor` or `topic`, by its code or name, from the UTC hour that
    holds `since`. The groups `overall` and `identity` have one entry, under the key ""."""
    hour = _hour(since)
    is_known = sa.func.count(normals.c.expected) == sa.func.count()
    query = sa.select(normals.c.series, is_known, *map(sa.func.sum, normals.c[_FIGURES]))
    query = query.where(normals.c.hour >= hour, normals.c.series.startswith(group))
    return {
        series.partition(":")[2]: Standing(
            series, _time(hour), int(judged), int(flagged), expected if known else None
        )
        for series, known, judged, flagged, expected in database.rows(query.group_by("series"))
    }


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
