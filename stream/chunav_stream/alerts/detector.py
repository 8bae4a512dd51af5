"""The spike detector, for live counts and backtests alike.

Each series is a hidden Markov model. Its odds of a flag stand at some multiple of its normal:
near one while it is calm, two or more in a surge. Beta-binomial counts move the chance of each
multiple, and a spike is raised once a surge is more likely than not.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln

from chunav_store.writing.rollups import BUCKET_SECONDS
from chunav_stream.alerts import normal
from chunav_stream.alerts.normal import BUCKETS, Floats, Ints

HOUR = BUCKETS * BUCKET_SECONDS
# The multiples, as changes in log-odds. The far ones are for a series that is seldom flagged.
_SHIFTS = np.append(np.arange(-5, 13) * 0.16, [2.2, 2.8, 3.6, 5.0])
_SURGE_SHIFT, _SURGE_VARIANCE, _LEAST_SURGE = 1.0, 0.35**2, np.log(1.8)
_ANY_SURGE = 0.01  # the least weight of any multiple, against the likeliest
_WIDEST_CALM = 0.4  # a variance: having seen no flags, we know that the rate is not high
_ODD_SPELL, _ODD_SPELL_VARIANCE = 0.02, 0.15**2  # calm spells further from normal than most
# Chances in one bucket.
_CALM_SHIFTS, _SURGE_ENDS, _FLUKE = 1 / 12, 1 / 60, 1e-3
_ONSETS_PER_FALSE_ALARM = 14.0  # measured in benchmarks/spikes.py
_WEEK = 7 * 24 * BUCKETS

_STILL_LIKELY = 0.05
_ALL_CLEAR = 6 * BUCKET_SECONDS  # of calm, before a spike is over
_NEW_NORMAL_AFTER = 12 * HOUR
_WARM_UP_HOURS, _WARM_UP_POSTS = 3, 100

_NEW_SERIES = np.zeros(
    (),
    dtype=[
        ("chances", float, (2, len(_SHIFTS))),  # calm, then surging
        ("hour", int),
        ("hours_learnt", float),
        ("posts_learnt", float),
        ("raised_at", int),  # 0 while not raised
        ("likely_at", int),  # when a raised spike last looked likely
    ],
)


class Counts(NamedTuple):
    """Columns with a row for a series and a bucket, in any order. `series` indexes `names`."""

    names: Sequence[str]
    series: Ints
    bucket: Ints  # Unix time
    judged: Ints
    flagged: Ints


class Hour(NamedTuple):
    """A row for each series that had posts in the hour, and a column for each bucket."""

    start: int
    names: NDArray[np.object_]
    judged: Floats
    flagged: Floats
    expected: Floats  # flagged posts; NaN while the normal is being learnt
    surging: NDArray[np.bool_]
    began: NDArray[np.bool_]

    @property
    def figures(self) -> Floats:
        return np.array([self.judged, self.flagged, self.expected])


class Detector:
    """Series never affect each other, and a bucket's result never depends on a later one."""

    def __init__(self, false_alarms_per_week: float) -> None:
        self._onset = false_alarms_per_week * _ONSETS_PER_FALSE_ALARM / _WEEK
        self._rows: dict[str, int] = {}
        self._normals = np.repeat(normal.NEW_NORMAL, 0)
        self._series = np.repeat(_NEW_SERIES, 0)

    def run(self, counts: Counts, new_models: Collection[int] = ()) -> Iterator[Hour]:
        """Judge, then learn from, each hour. A later call must hold only later hours.

        `new_models` are the starts of the hours in which the classifier changed.
        """
        rows, names = self._admit(counts.names), np.array(counts.names, dtype=object)
        order = np.flatnonzero(counts.judged)
        order = order[np.argsort(counts.bucket[order], kind="stable")]
        hours, starts = np.unique(counts.bucket[order] // HOUR, return_index=True)
        for hour, lines in zip(hours.tolist(), np.split(order, starts[1:]), strict=False):
            present, row = np.unique(counts.series[lines], return_inverse=True)
            cells = row, counts.bucket[lines] % HOUR // BUCKET_SECONDS
            judged, flagged = np.zeros((2, len(present), BUCKETS))
            judged[cells], flagged[cells] = counts.judged[lines], counts.flagged[lines]
            if is_mixed := hour * HOUR in new_models:
                _start_over(self._series, self._normals, np.full(len(self._series), True))
            found = self._step(rows[present], hour, judged, flagged, is_mixed)
            yield Hour(hour * HOUR, names[present], judged, flagged, *found)

    def raised(self, now: int) -> list[str]:
        """The series whose spike is not known to be over."""
        is_raised = (self._series["raised_at"] > 0) | (
            now - self._series["likely_at"] <= _ALL_CLEAR
        )
        return [name for name, row in self._rows.items() if is_raised[row]]

    def _admit(self, names: Sequence[str]) -> Ints:
        rows = [self._rows.setdefault(name, len(self._rows)) for name in names]
        new = len(self._rows) - len(self._series)
        self._normals = np.append(self._normals, np.repeat(normal.NEW_NORMAL, new))
        self._series = np.append(self._series, np.repeat(_NEW_SERIES, new))
        return np.array(rows, dtype=int)

    def _step(
        self, rows: Ints, hour: int, judged: Floats, flagged: Floats, is_mixed: bool
    ) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
        series, normals = self._series[rows], self._normals[rows]
        elapsed = np.where(series["hour"], hour - series["hour"], 0)
        series["hour"] = hour
        normal.age(normals, elapsed)
        lasted = np.where(series["raised_at"], series["likely_at"] - series["raised_at"], 0)
        _start_over(series, normals, lasted >= _NEW_NORMAL_AFTER)
        is_ready = (series["hours_learnt"] >= _WARM_UP_HOURS) & (
            series["posts_learnt"] >= _WARM_UP_POSTS
        )

        odds, lasting, scatter = normal.expect(normals, hour)
        series["chances"] *= (1 - _SURGE_ENDS) ** (BUCKETS * (elapsed - 1).clip(0)[:, None, None])
        evidence = _likelihoods(judged, flagged, odds, scatter)
        onset = self._onset * is_ready[:, None] * _eagerness(judged, odds, scatter)
        surge = _follow(series["chances"], evidence, lasting, onset)
        began = _raise(series, hour, surge, judged > 0)
        series["chances"][~is_ready] = 0  # they are multiples of a level that is about to move

        trust = (1 - surge.max(1)) * (not is_mixed)
        normal.learn(normals, hour, judged, flagged, trust)
        series["hours_learnt"] += not is_mixed
        series["posts_learnt"] += trust * judged.sum(1)
        self._series[rows], self._normals[rows] = series, normals
        return np.where(is_ready[:, None], judged * expit(odds), np.nan), surge > 0.5, began


def _start_over(
    series: NDArray[np.void], normals: normal.Normals, which: NDArray[np.bool_]
) -> None:
    normal.forget_level(normals, which)
    for field in ("chances", "posts_learnt", "raised_at", "likely_at"):
        series[field][which] = 0
    # The noise and the daily cycle are kept, and one hour is enough for a level.
    series["hours_learnt"][which] = np.minimum(series["hours_learnt"][which], _WARM_UP_HOURS - 1)


def _likelihoods(judged: Floats, flagged: Floats, odds: Floats, scatter: Floats) -> Floats:
    """Of each bucket's counts at each multiple. No bucket is enough alone: it may be a fluke."""
    usual = expit(odds)
    size = np.maximum(1 / (scatter[:, None] * usual * (1 - usual)) - 1, 2)[..., None]
    yes = size * expit(odds[..., None] + _SHIFTS)
    no = size - yes
    logs = gammaln(yes + flagged[..., None]) + gammaln(no + (judged - flagged)[..., None])
    logs -= gammaln(yes) + gammaln(no)
    likelihoods = np.exp(logs - logs.max(2, keepdims=True))
    return likelihoods + _FLUKE * likelihoods.mean(2, keepdims=True)


def _eagerness(judged: Floats, odds: Floats, scatter: Floats) -> Floats:
    """Spends false alarms where they buy surges: on quiet series, but not on a trickle.

    In a busy series, waiting another bucket misses nothing.
    """
    usual = judged * expit(odds)
    information = usual / (1 + scatter[:, None] * usual)
    return np.minimum(judged / 3, 1) ** 2 * (0.05 + 1 / (1 + (information / 0.85) ** 2.5))


def _follow(chances: Floats, evidence: Floats, lasting: Floats, onset: Floats) -> Floats:
    """Move `chances` through an hour. Returns the chance of a surge after each bucket."""
    lasting = np.minimum(lasting, _WIDEST_CALM)
    calm = (1 - _ODD_SPELL) * _bell(0, lasting) + _ODD_SPELL * _bell(
        0, lasting + _ODD_SPELL_VARIANCE
    )
    rise = _bell(_SURGE_SHIFT, lasting + _SURGE_VARIANCE)
    rise = np.maximum(rise, _ANY_SURGE * rise.max(1, keepdims=True)) * (_SHIFTS > _LEAST_SURGE)
    rise /= rise.sum(1, keepdims=True)
    staying = np.array([[1 - _CALM_SHIFTS], [1 - _SURGE_ENDS]])
    surge = np.empty(evidence.shape[:2])
    for bucket in range(BUCKETS):
        chances *= staying
        chances[:, 0] += calm * (1 - chances.sum((1, 2)))[:, None]
        chances[:, 1] += rise * (onset[:, bucket] * chances[:, 0].sum(1))[:, None]
        chances *= evidence[:, None, bucket]
        chances /= chances.sum((1, 2), keepdims=True)
        surge[:, bucket] = chances[:, 1].sum(1)
    return surge


def _bell(centre: float, variance: Floats) -> Floats:
    weights = np.exp(-((_SHIFTS - centre) ** 2) / (2 * variance[:, None]))
    return weights / weights.sum(1, keepdims=True)


def _raise(
    series: NDArray[np.void], hour: int, surge: Floats, has_posts: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Where a spike begins. It is one spike until posts have looked calm for a while."""
    began = np.zeros_like(has_posts)
    raised_at, likely_at = series["raised_at"], series["likely_at"]
    if not (raised_at.any() or (surge > 0.5).any()):
        return began
    for bucket, (chance, is_seen) in enumerate(zip(surge.T, has_posts.T, strict=True)):
        time = hour * HOUR + bucket * BUCKET_SECONDS
        raised_at[(chance <= _STILL_LIKELY) & (time - likely_at >= _ALL_CLEAR)] = 0
        began[:, bucket] = is_seen & (chance > 0.5) & (raised_at == 0)
        raised_at[began[:, bucket]] = time
        likely_at[is_seen & (chance > _STILL_LIKELY) & (raised_at > 0)] = time
    return began
