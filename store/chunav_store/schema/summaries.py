"""The rollups again, over longer periods and fewer facets, so that a question reads few rows."""

from typing import NamedTuple

import sqlalchemy as sa

from chunav_store.schema.posts import FACETS, counts_table

HALF_HOUR, DAY = 1_800, 86_400


class Summary(NamedTuple):
    seconds: int
    facets: tuple[str, ...]
    table: sa.Table


def _summary(seconds: int, *facets: str) -> Summary:
    name = "_".join(["daily" if seconds == DAY else "half_hourly", *(facets or ["all"])])
    return Summary(seconds, facets, counts_table(name, *facets))


# Smallest first, as a question takes the first that has all the facets it needs.
SUMMARIES = (
    _summary(DAY, "source", "language"),
    _summary(DAY, "topic"),
    _summary(DAY, "state"),
    _summary(DAY, "state", "topic"),
    _summary(DAY, *FACETS),
    _summary(DAY, "actor"),
    _summary(DAY, "state", "actor"),
    _summary(DAY, "source", "language", "topic", "actor"),
    _summary(HALF_HOUR),
    _summary(HALF_HOUR, "source", "language"),
    _summary(HALF_HOUR, "topic"),
    _summary(HALF_HOUR, "state"),
    _summary(HALF_HOUR, "actor"),
)

# The changes to the rollups that the summaries have yet to take in.
fresh_rollups = counts_table("fresh_rollups", *FACETS, keyed=False)
fresh_actor_rollups = counts_table("fresh_actor_rollups", *FACETS, "actor", keyed=False)
