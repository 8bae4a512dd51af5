"""The ways to group posts."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from chunav_store.writing.rollups import BUCKET_SECONDS

Grouping = Literal[
    "state", "target", "severity", "actor", "topic", "language", "source", "5min", "hour", "day"
]
Key = tuple[Any, ...]
# These split the flagged posts, and leave the judged ones whole.
AIMS = ("target", "severity", "actor")
PERIODS = {"5min": BUCKET_SECONDS, "hour": 3_600, "day": 86_400}


def group_column(table: sa.FromClause, grouping: Grouping) -> sa.ColumnElement[Any]:
    return table.c["bucket" if grouping in PERIODS else grouping].label(f"by_{grouping}")


def group_key(by: Sequence[Grouping], values: Sequence[Any], zone: ZoneInfo) -> Key:
    """What users see for the values of `group_column`."""
    return tuple(_key(grouping, value, zone) for grouping, value in zip(by, values, strict=True))


@lru_cache(maxsize=4096)
def _key(grouping: str, value: Any, zone: ZoneInfo) -> Any:
    if grouping not in PERIODS:
        return value or None
    local = datetime.fromtimestamp(value, zone)
    if grouping == "day":
        return local.date()
    start = local.replace(minute=0) if grouping == "hour" else local
    # A fixed offset keeps apart the two hours that share a name when clocks go back.
    return datetime.fromisoformat(start.isoformat())
