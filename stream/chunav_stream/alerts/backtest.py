"""The live detector, run over the past."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from chunav_store.database import Database
from chunav_store.rollups import BUCKET_SECONDS
from chunav_store.series import busy_days
from chunav_stream.alerts.detector import HOUR, Hour
from chunav_stream.alerts.history import DAY, Replay


class Spike(NamedTuple):
    """`time` starts the last bucket seen when it was raised, and the counts are that bucket's."""

    time: datetime
    series: str
    posts: int
    flagged: int
    expected: float


class Backtest(NamedTuple):
    spikes: list[Spike]
    series: int
    series_weeks: float  # for which the detector knew the normal and had posts


def backtest(hours: Iterable[Hour]) -> Backtest:
    names: set[str] = set()
    spikes, watched = [], 0
    for hour in hours:
        names.update(hour.names)
        watched += int(np.isfinite(hour.expected[:, 0]).sum())
        for row, column in np.argwhere(hour.began).tolist():
            time = datetime.fromtimestamp(hour.start + column * BUCKET_SECONDS, UTC)
            counts = int(hour.judged[row, column]), int(hour.flagged[row, column])
            expected = round(float(hour.expected[row, column]), 2)
            spikes.append(Spike(time, hour.names[row], *counts, expected))
    return Backtest(sorted(spikes), len(names), watched * HOUR / (7 * DAY))


def stored_hours(database: Database, false_alarms_per_week: float) -> Iterator[Hour]:
    replay = Replay(false_alarms_per_week)
    for day in busy_days(database):
        yield from replay.read(database, day, day + DAY)
