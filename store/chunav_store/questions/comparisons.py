"""Each state against its own normal, and identity hate apart from other attacks."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from msgspec.structs import replace
from scipy.special import bdtr, bdtrc

from chunav_core.rates import wilson_interval
from chunav_store.database import Database
from chunav_store.questions.browse import time_span
from chunav_store.questions.selection import Selection
from chunav_store.questions.snapshot import snapshot
from chunav_store.questions.trends import Grouping, Trend, trends
from chunav_store.schema.alerts import normals
from chunav_store.writing.rollups import BUCKET_SECONDS

FEW_POSTS = 30  # judged; a rate of fewer is not ranked or coloured
EARLIER = timedelta(days=14)
Level = Literal["better", "usual", "worse", "far worse"]
_NOTABLE, _GRAVE = 1.25, 2  # times the normal
_CHANCE = 0.025  # at each end


class Comparison(NamedTuple):
    """`flagged` of `judged` posts, against a `normal` rate and its interval."""

    judged: int
    flagged: int
    normal: float
    normal_interval: tuple[float, float]

    @property
    def expected(self) -> float:
        return self.judged * self.normal

    @property
    def times(self) -> float | None:
        return self.flagged / self.expected if self.normal else None

    @property
    def level(self) -> Level:
        """Usual, unless the difference is both large and beyond chance.

        The test is exact: by Wilson's interval, one flagged post in 30 can be far worse.
        """
        lowest, highest = self.normal_interval
        is_higher = bdtrc(self.flagged - 1, self.judged, highest) < _CHANCE
        if is_higher and self.flagged >= _NOTABLE * self.expected:
            return "far worse" if self.flagged >= _GRAVE * self.expected else "worse"
        is_lower = bdtr(self.flagged, self.judged, lowest) < _CHANCE
        return "better" if is_lower and self.flagged * _NOTABLE <= self.expected else "usual"


class StateComparisons(NamedTuple):
    basis: Literal["detector", "earlier"]
    states: dict[str, Comparison]

    def worse(self) -> list[str]:
        """Those with the most flagged posts beyond their normal come first."""
        found = {s: c for s, c in self.states.items() if c.level in ("worse", "far worse")}
        return sorted(found, key=lambda s: found[s].expected - found[s].flagged)


def compare_states(
    database: Database, selection: Selection, now: list[Trend], zone: ZoneInfo
) -> StateComparisons:
    """`now` is the selection's trends by state. A state with too few posts is left out.

    The spike detector's normal follows the time of day, so it is preferred. It knows only whole
    states, in the hours that it watched; failing it, the normal is the rate just before.
    """
    current = {t.keys["state"]: t for t in now if t.keys["state"] and t.judged >= FEW_POSTS}
    if _is_watched(database, selection):
        watched = {s: c for s, c in _watched(database, selection).items() if s in current}
        judged = sum(trend.judged for trend in current.values())
        if 2 * sum(comparison.judged for comparison in watched.values()) > judged:
            return StateComparisons("detector", watched)
    if not selection.since:
        return StateComparisons("earlier", {})
    before = replace(selection, since=selection.since - EARLIER, until=selection.since)
    return StateComparisons(
        "earlier",
        {
            then.keys["state"]: Comparison(
                trend.judged, trend.flagged, then.rate, wilson_interval(then.flagged, then.judged)
            )
            for then in trends(database, ["state"], before, zone)
            if (trend := current.get(then.keys["state"]))
            and then.rate is not None
            and then.judged >= FEW_POSTS
        },
    )


class Kinds(NamedTuple):
    """Row for row, `identity` and `other` add up to `flagged`."""

    flagged: list[Trend]
    identity: list[Trend]
    other: list[Trend]


def split_by_kind(
    database: Database, by: Sequence[Grouping], selection: Selection, zone: ZoneInfo
) -> Kinds:
    with snapshot(database) as frozen:
        flagged = trends(frozen, by, selection, zone)
        identity = trends(frozen, by, replace(selection, identity_hate=True), zone)
    other = [
        Trend.of(whole.keys, whole.posts, whole.judged, whole.flagged - part.flagged)
        for whole, part in zip(flagged, identity, strict=True)
    ]
    return Kinds(flagged, identity, other)


def rate_of(flagged: int, judged: int) -> Trend:
    return Trend.of({}, judged, judged, flagged)


def _is_watched(database: Database, selection: Selection) -> bool:
    """Whether it is of whole states, and the detector did not stop before its last posts."""
    whole = type(selection)(since=selection.since, until=selection.until, state=selection.state)
    [(last_hour,)] = database.rows(sa.select(sa.func.max(normals.c.hour)))
    if selection != whole or last_hour is None or not (span := time_span(database)):
        return False
    end = min(span[1], selection.until or datetime.now(UTC))
    return end.timestamp() <= last_hour + 3600 + BUCKET_SECONDS


def _watched(database: Database, selection: Selection) -> dict[str, Comparison]:
    sums = map(sa.func.sum, normals.c["judged", "flagged", "expected"])
    query = sa.select(normals.c.series, *sums).group_by(normals.c.series)
    query = query.where(normals.c.series.startswith("state:"), normals.c.expected.is_not(None))
    if selection.since:
        query = query.where(normals.c.hour > selection.since.timestamp() - 3600)
    if selection.until:
        query = query.where(normals.c.hour < selection.until.timestamp())
    return {
        series.removeprefix("state:"): Comparison(int(judged), int(flagged), rate, (rate, rate))
        for series, judged, flagged, expected in database.rows(query)
        if judged >= FEW_POSTS
        for rate in [expected / int(judged)]
    }
