"""Spike alarms, from the live rollups."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from chunav_core.campaign import Campaign
from chunav_store.alerts.alarming_posts import flagged_posts
from chunav_store.alerts.incidents import Alarm
from chunav_store.alerts.normals import Standing, save_normals
from chunav_store.alerts.series import flagged_in, totals
from chunav_store.database import Database
from chunav_store.writing.rollups import BUCKET_SECONDS, bucket_of
from chunav_stream.alerts.detector import HOUR, Hour
from chunav_stream.alerts.figures import Describer, main_states
from chunav_stream.alerts.history import DAY, Replay

_HISTORY = 14 * DAY
_LATENESS = 2 * HOUR  # counts this recent are read afresh at every check
_RELEARN_AT = 0.02  # a change in the history, as when a file is imported or posts are reclassified
_FEWEST_ACCOUNTS = 5
_SHARED = 0.3  # of the smaller alarm's posts, for two to be related
_NATIONWIDE = 3  # states


class _Learnt(NamedTuple):
    replay: Replay
    since: int
    until: int
    totals: ArrayLike


class _Stretch(NamedTuple):
    since: int
    until: int
    judged: int
    flagged: int
    expected: float


class SpikeFinder:
    """Keeps nothing but a cache, so any process may take over. Not for two threads at once."""

    def __init__(self, database: Database, campaign: Campaign) -> None:
        self._database, self._campaign = database, campaign
        self._learnt: _Learnt | None = None

    def __call__(self, now: datetime) -> list[Alarm]:
        until = bucket_of(now)  # whole buckets only, as in a backtest
        settled = (until - _LATENESS) // HOUR * HOUR
        replay = deepcopy(self._learn_to(settled))
        hours = list(replay.read(self._database, settled, until))
        self._save(hours)
        stretches = {s: found for s in replay.detector.raised(until) if (found := _worst(s, hours))}
        return self._alarms(stretches) if stretches else []

    def _learn_to(self, until: int) -> Replay:
        since = until // DAY * DAY - _HISTORY
        learnt, self._learnt = self._learnt, None  # a failure below leaves it half taught
        if not (learnt and learnt.since == since and self._still_holds(learnt, until)):
            learnt = _Learnt(Replay(self._campaign.alerts.false_alarms_per_week), since, since, 0)
        if learnt.until < until:
            sums = np.add(learnt.totals, totals(self._database, learnt.until, until))
            self._save(learnt.replay.read(self._database, learnt.until, until))
            learnt = learnt._replace(until=until, totals=sums)
        self._learnt = learnt
        return learnt.replay

    def _still_holds(self, learnt: _Learnt, until: int) -> bool:
        sums = totals(self._database, learnt.since, learnt.until)
        return learnt.until <= until and np.allclose(sums, learnt.totals, rtol=_RELEARN_AT)

    def _save(self, hours: Iterable[Hour]) -> None:
        standings = [
            Standing(name, _time(hour.start), int(n), int(k), None if np.isnan(e) else float(e))
            for hour in hours
            for name, n, k, e in zip(hour.names, *hour.figures.sum(2), strict=True)
        ]
        save_normals(self._database, standings)

    def _alarms(self, stretches: dict[str, _Stretch]) -> list[Alarm]:
        since = min(stretch.since for stretch in stretches.values())
        until = max(stretch.until for stretch in stretches.values())
        posts: defaultdict[str, list[Any]] = defaultdict(list)
        for post in flagged_posts(self._database, since, until):
            for series in stretches.keys() & flagged_in(post):
                if stretches[series].since <= post.bucket < stretches[series].until:
                    posts[series].append(post)
        crowds = {
            series: posts[series]
            for series in sorted(posts, key=lambda s: (not _is_state(s), -len(posts[s]), s))
            if len({post.account or post.seq for post in posts[series]}) >= _FEWEST_ACCOUNTS
        }
        describe, related = Describer(self._database, self._campaign), _related(crowds)
        return [
            Alarm(
                key=series,
                title=f"Spike in {describe.series(series)}",
                since=_time(stretch.since),
                latest=_time(stretch.until),
                states=main_states(flagged, share=0.5),
                posts=stretch.flagged,
                judged=stretch.judged,
                expected=stretch.expected,
                note=f"Repeats by the same accounts, not counted: {repeats:,}" if repeats else None,
                related=sorted(related[series]),
                **describe.posts(flagged),
            )
            for series, flagged in crowds.items()
            for stretch in [stretches[series]]
            for repeats in [max(len(flagged) - stretch.flagged, 0)]
        ]


def _worst(series: str, hours: Sequence[Hour]) -> _Stretch | None:
    """The run of buckets, up to the last that surged, that is least like the normal."""
    buckets = [
        (hour.start + column * BUCKET_SECONDS, *figures[:, column], hour.surging[row, column])
        for hour in hours
        for row in np.flatnonzero(hour.names == series)
        for figures in [hour.figures[:, row]]
        for column in np.flatnonzero(figures[2] > 0)
    ]
    surged = [n for n, (_, _, flagged, _, surging) in enumerate(buckets) if surging and flagged]
    if not surged:
        return None
    backwards = np.array(buckets[surged[-1] :: -1])
    times, (judged, flagged, expected) = backwards[:, 0], backwards[:, 1:4].cumsum(0).T
    n = np.argmax((rel_entr(flagged, expected) - flagged + expected) * (flagged > expected))
    until = int(times[0]) + BUCKET_SECONDS
    return _Stretch(int(times[n]), until, int(judged[n]), int(flagged[n]), float(expected[n]))


def _related(posts: dict[str, list[Any]]) -> dict[str, set[str]]:
    """Alarms that share posts. States, which share none, are related by a common actor or topic,
    or by being many enough to move the whole country."""
    seqs = {series: {post.seq for post in rows} for series, rows in posts.items()}
    related: dict[str, set[str]] = {series: set() for series in posts}
    for one, other in permutations(seqs, 2):
        if len(seqs[one] & seqs[other]) >= _SHARED * min(len(seqs[one]), len(seqs[other])):
            related[one].add(other)
    for series in [series for series in related if not _is_state(series)]:
        states = set(filter(_is_state, related[series]))
        if series.startswith(("actor:", "topic:")) or len(states) >= _NATIONWIDE:
            for state in states:
                related[state] |= states - {state}
    return related


def _is_state(series: str) -> bool:
    return series.startswith("state:")


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
