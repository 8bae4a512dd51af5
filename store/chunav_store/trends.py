"""Flagged rates, read from the rollups."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from chunav_core.rates import wilson_interval
from chunav_core.verdict import TARGETS
from chunav_store.database import Database
from chunav_store.schema.posts import rollups
from chunav_store.selection import Selection

Grouping = Literal["state", "target", "topic", "language", "source", "5min", "hour", "day"]
_PERIODS = ("5min", "hour", "day")
MEASURES = ("posts", "judged", "flagged", "rate", "low", "high")


class Trend(NamedTuple):
    """`rate` is `flagged / judged`, with its 95% interval; all None if none was judged."""

    keys: dict[str, Any]
    posts: int
    judged: int
    flagged: int
    rate: float | None
    low: float | None
    high: float | None

    def as_row(self) -> dict[str, Any]:
        return self.keys | {measure: getattr(self, measure) for measure in MEASURES}


def trends(
    database: Database, by: Sequence[Grouping], selection: Selection, zone: ZoneInfo
) -> list[Trend]:
    """One row for each group that has posts, in order of its keys; one in all for no grouping.

    Posts with no state or topic have the key None. By target, a row's flagged posts are those
    aimed at that target, and its posts and judged posts are those of all targets.
    """
    groupings = [grouping for grouping in by if grouping != "target"]
    targets = selection.target or TARGETS
    # One count of flagged posts for each row that a group gives.
    aims = [(target,) for target in targets] if "target" in by else [targets]
    columns = [rollups.c["bucket" if g in _PERIODS else g].label(f"by_{g}") for g in groupings]
    counts = [rollups.c.posts, rollups.c.judged] + [
        sa.case((rollups.c.target.in_(aim), rollups.c.flagged), else_=0) for aim in aims
    ]
    query = sa.select(*columns, *(sa.func.coalesce(sa.func.sum(count), 0) for count in counts))

    totals: defaultdict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0] * len(counts))
    for row in database.rows(query.where(*selection.on_rollups()).group_by(*columns)):
        total = totals[
            tuple(_key(g, value, zone) for g, value in zip(groupings, row, strict=False))
        ]
        for position, count in enumerate(row[len(groupings) :]):
            total[position] += int(count)

    found = []
    for key, (posts, judged, *flagged) in totals.items():
        for aim, count in zip(aims, flagged, strict=True):
            keys = dict(zip(groupings, key, strict=True)) | {"target": aim[0]}
            found.append(
                _trend({grouping: keys[grouping] for grouping in by}, posts, judged, count)
            )
    return sorted(found, key=lambda t: [(key is None, key) for key in t.keys.values()])


def _trend(keys: dict[str, Any], posts: int, judged: int, flagged: int) -> Trend:
    if not judged:
        return Trend(keys, posts, judged, flagged, None, None, None)
    return Trend(keys, posts, judged, flagged, flagged / judged, *wilson_interval(flagged, judged))


@lru_cache(maxsize=4096)
def _key(grouping: str, value: Any, zone: ZoneInfo) -> Any:
    if grouping not in _PERIODS:
        return value or None
    local = datetime.fromtimestamp(value, zone)
    if grouping == "day":
        return local.date()
    start = local.replace(minute=0) if grouping == "hour" else local
    # A fixed offset keeps apart the two hours that share a name when clocks go back.
    return datetime.fromisoformat(start.isoformat())
