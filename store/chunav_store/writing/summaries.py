"""Keeping the summaries, and reading any stretch of time from the fewest rows.

A summary plus the fresh changes always equals the rollups, so an answer is never out of date.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from chunav_core.post import EARLIEST, LATEST
from chunav_store.database import Database, insert
from chunav_store.questions.selection import Selection
from chunav_store.schema.posts import COUNTS, FACETS, actor_rollups, rollups
from chunav_store.schema.summaries import (
    DAY,
    HALF_HOUR,
    SUMMARIES,
    Summary,
    fresh_actor_rollups,
    fresh_rollups,
)
from chunav_store.writing.bulk import adding_up
from chunav_store.writing.rollups import BUCKET_SECONDS, bucket_of

MOST_FRESH = 50_000  # rows; with more, a writer stops to summarise them
_INDIA = 19_800  # seconds ahead of UTC; the summaries' days are India's
_Stretch = tuple[sa.Table, int, int]


def summarise(database: Database, *, above: int = 0) -> None:
    """Move the fresh changes into the summaries, if there are more than `above`."""
    if not database.rows(sa.select(fresh_rollups.c.bucket).offset(above).limit(1)):
        return
    with database.writing() as connection:
        for seconds, facets, table in SUMMARIES:
            fresh = _fresh(facets)
            keys = [_floor(fresh.c.bucket, seconds), *fresh.c[*facets, "target"]]
            sums = sa.select(*keys, *map(sa.func.sum, fresh.c[COUNTS])).group_by(*keys)
            adding = insert(connection, table).from_select(table.c.keys(), sums.order_by(*keys))
            connection.execute(adding_up(adding, COUNTS))
        connection.execute(fresh_rollups.delete())
        connection.execute(fresh_actor_rollups.delete())


def counts(selection: Selection, facets: Collection[str], seconds: int = DAY) -> sa.Subquery:
    """The selected `bucket`, `facets`, `target` and `COUNTS`, to be summed: some are negative.

    Each `bucket` starts a period of so many `seconds`. Only the selection's times and facets apply,
    and its actors if "actor" is among the `facets`.
    """
    needed = {*facets, *(facet for facet in FACETS if getattr(selection, facet))}
    fitting: dict[int, Summary] = {}
    for summary in SUMMARIES:
        same_kind = ("actor" in summary.facets) == ("actor" in needed)
        if same_kind and summary.seconds <= seconds and needed <= set(summary.facets):
            fitting.setdefault(summary.seconds, summary)
    start, end = bucket_of(selection.since or EARLIEST), bucket_of(selection.until or LATEST)
    finest = actor_rollups if "actor" in needed else rollups
    stretches = list(_cover(start, end, list(fitting.values()), finest))
    if summarised := [ends for table, *ends in stretches if table is not finest]:
        stretches.append((_fresh(needed), summarised[0][0], summarised[-1][1]))
    parts = (
        sa.select(_floor(table.c.bucket, seconds).label("bucket"))
        .add_columns(*table.c[*facets, "target", *COUNTS])
        .where(table.c.bucket >= since, table.c.bucket < until, *selection.on_facets(table))
        for table, since, until in stretches or [(finest, start, end)]
    )
    return sa.union_all(*parts).subquery()


def longest_period(by: Collection[str], zone: ZoneInfo) -> int:
    """The seconds in the longest period of ours that never straddles two of these groups."""
    if "5min" in by:
        return BUCKET_SECONDS
    if "hour" not in by and ("day" not in by or _offsets(zone) == {_INDIA}):
        return DAY
    return BUCKET_SECONDS if any(offset % HALF_HOUR for offset in _offsets(zone)) else HALF_HOUR


def _cover(start: int, end: int, levels: Sequence[Summary], finest: sa.Table) -> Iterator[_Stretch]:
    """In order of time: the whole periods of the first level, and finer ones at either end."""
    if start >= end:
        return
    if not levels:
        yield finest, start, end
        return
    (seconds, _, table), *finer = levels
    first = min(_floor(start + seconds - 1, seconds), end)
    last = max(_floor(end, seconds), first)
    yield from _cover(start, first, finer, finest)
    if first < last:
        yield table, first, last
    yield from _cover(last, end, finer, finest)


def _floor(time: Any, seconds: int) -> Any:
    return time - (time + _INDIA) % seconds


def _fresh(facets: Collection[str]) -> sa.Table:
    return fresh_actor_rollups if "actor" in facets else fresh_rollups


@cache
def _offsets(zone: ZoneInfo) -> set[float]:
    years = range(EARLIEST.year, LATEST.year)
    found = {datetime(y, month, 1, tzinfo=zone).utcoffset() for y in years for month in (1, 7)}
    return {offset.total_seconds() for offset in found if offset is not None}
