"""The live detector, run over the past."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from chunav_store.alerts.series import busy_days
from chunav_store.database import Database
from chunav_store.writing.rollups import BUCKET_SECONDS
from chunav_stream.alerts.detector import HOUR, Hour
from chunav_stream.alerts.history import DAY, Replay


class Spike(NamedTuple):
    """`time` starts the last bucket seen when it was raised; the counts are the last hour's."""

    time: datetime
    series: str
    posts: int
    flagged: int
    expected: float


class Backtest(NamedTuple):
    spikes: list[Spike]
    series: int  # whose normal was learnt
    series_weeks: float


def backtest(hours: Iterable[Hour]) -> Backtest:
    spikes: list[Spike] = []
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    before = None
    for hour in hours:
        for name in hour.names[np.isfinite(hour.expected[:, 0])]:
            first.setdefault(name, hour.start)
            last[name] = hour.start + HOUR
        spikes += (_spike(hour, before, *cell) for cell in np.argwhere(hour.began).tolist())
        before = hour
    weeks = (sum(last.values()) - sum(first.values())) / (7 * DAY)
    return Backtest(sorted(spikes), len(first), weeks)


def stored_hours(database: Database, false_alarms_per_week: float) -> Iterator[Hour]:
    replay = Replay(false_alarms_per_week)
    for day in busy_days(database):
        yield from replay.read(database, day, day + DAY)


def _spike(hour: Hour, before: Hour | None, row: int, column: int) -> Spike:
    name, totals = hour.names[row], hour.figures[:, row, : column + 1].sum(1)
    if before and before.start == hour.start - HOUR:
        earlier = before.figures[:, before.names == name, column + 1 :].sum((1, 2))
        totals += 0 if np.isnan(earlier).any() else earlier
    time = datetime.fromtimestamp(hour.start + column * BUCKET_SECONDS, UTC)
    return Spike(time, name, int(totals[0]), int(totals[1]), round(float(totals[2]), 2))
