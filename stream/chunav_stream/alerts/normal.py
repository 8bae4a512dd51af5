"""What is normal for each series, learnt an hour at a time.

A Kalman filter holds the log-odds of a flag at each of the day's 24 hours. Its prior ties the
hours into a level and a smooth cycle, and the level drifts. Two kinds of noise are measured
beside it: `scatter`, which is new in every bucket, and `wander`, which lasts for hours.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
BUCKETS = 12  # in an hour

# All variances are of log-odds.
_UNKNOWN_LEVEL = 2.0
_LEVEL_DRIFT = 0.055**2 / 24  # in an hour
_CYCLE_DRIFT = 1 / (24 * 120)  # of the cycle's prior, in an hour
_HARMONICS = np.array([0.28, 0.12, 0.06, 0.04, 0.03, 0.02, 0.02, 0.02])
_APART = np.subtract.outer(np.arange(24), np.arange(24)) * 2 * np.pi / 24
_CYCLE = np.cos(_APART[..., None] * np.arange(1, len(_HARMONICS) + 1)) @ _HARMONICS**2
_SCATTER, _SCATTER_DOUBT = 0.08, 0.1**2
_WANDER, _WANDER_DOUBT = 0.004, 0.02**2
_MEMORY = 1 - 1 / (24 * 14)  # of the noise, from one hour to the next
_WILDEST = 3.0  # standard deviations that one hour may count for

# Each bucket lies between the middles of two hours: the weights of the last, this and the next.
_OFFSETS = (np.arange(BUCKETS) + 0.5) / BUCKETS - 0.5
_BLEND = np.maximum(0, 1 - np.abs(_OFFSETS - np.array([[-1], [0], [1]])))

NEW_NORMAL = np.array(
    (logit(0.08), _UNKNOWN_LEVEL + _CYCLE, (_SCATTER, 0), (_WANDER, 0)),
    dtype=[
        ("odds", float, 24),
        ("doubt", float, (24, 24)),
        ("scatter", float, 2),  # an estimate, and the information behind it
        ("wander", float, 2),
    ],
)
Normals = NDArray[np.void]


def age(normals: Normals, hours: Ints) -> None:
    """Let time pass: the longer a gap, the less is known."""
    drift = np.minimum(hours, 1 / _CYCLE_DRIFT)[:, None, None]
    normals["doubt"] += drift * (_LEVEL_DRIFT + _CYCLE_DRIFT * _CYCLE)


def forget_level(normals: Normals, which: NDArray[np.bool_]) -> None:
    """Keep the daily cycle and the noise, and learn the level afresh."""
    normals["doubt"][which] += _UNKNOWN_LEVEL


def expect(normals: Normals, hour: int) -> tuple[Floats, Floats, Floats]:
    """The log-odds in each bucket of `hour`, their lasting variance, and each bucket's own."""
    now = hour % 24
    odds = normals["odds"][:, [now - 1, now, (now + 1) % 24]] @ _BLEND
    lasting = normals["doubt"][:, now, now] + np.maximum(normals["wander"][:, 0], 0.001)
    return odds, lasting, np.maximum(normals["scatter"][:, 0], 0.002)


def learn(normals: Normals, hour: int, judged: Floats, flagged: Floats, trust: Floats) -> None:
    """Learn from an hour's buckets, each series as far as it is trusted (0 to 1) to be calm."""
    odds, lasting, scatter = expect(normals, hour)
    posts, hits = judged.sum(1), flagged.sum(1)
    rate = (judged * expit(odds)).sum(1) / posts
    spread = rate * (1 - rate)
    inflation = 1 + scatter * spread * ((judged**2).sum(1) / posts - 1)
    variance = lasting + inflation / (posts * spread)
    surprise = (hits / posts - rate) / spread
    is_settled = lasting < _UNKNOWN_LEVEL / 4
    reach = np.where(is_settled, _WILDEST * np.sqrt(variance), np.inf)
    surprise = np.clip(surprise, -reach, reach)

    # A beta prior of the same mean and variance takes the counts exactly (West and Harrison).
    weight = trust * posts / inflation
    seen = rate + surprise * spread
    yes = 1 / (lasting * (1 - rate)) + weight * seen
    no = 1 / (lasting * rate) + weight * (1 - seen)
    shrink = np.maximum(1 - (1 / yes + 1 / no) / lasting, 0)
    gain = normals["doubt"][:, hour % 24] / lasting[:, None]
    normals["odds"] += gain * (np.log(yes / no) - logit(rate))[:, None]
    normals["odds"] = np.clip(normals["odds"], -12, 12)
    normals["doubt"] -= gain[:, :, None] * (gain * (lasting * shrink)[:, None])[:, None, :]

    wander = np.maximum(normals["wander"][:, 0], 0.001) + surprise**2 - variance
    _refine(normals["wander"], wander, trust * is_settled / (2 * variance**2), _WANDER_DOUBT)
    scattered, information = _scatter(judged, flagged, inflation)
    _refine(normals["scatter"], scattered, trust * information, _SCATTER_DOUBT)


def _scatter(judged: Floats, flagged: Floats, inflation: Floats) -> tuple[Floats, Floats]:
    """The variance between an hour's buckets beyond the binomial, and the information in it."""
    posts, hits = judged.sum(1), flagged.sum(1)
    freedom = (judged > 0).sum(1) - 1
    squares = (flagged**2 / np.maximum(judged, 1)).sum(1) - hits**2 / posts
    pearson = squares * posts * (posts - 1) / np.maximum(hits * (posts - hits), 1)
    excess = np.minimum(pearson, 2 * _WILDEST * freedom * inflation) - freedom
    pairs = np.maximum(hits - 1, 0) * np.maximum(posts - hits - 1, 0) / posts**2
    slope = pairs * (posts - (judged**2).sum(1) / posts - freedom)
    information = slope**2 / (2 * np.maximum(freedom, 1) * inflation**2)
    return excess / np.maximum(slope, 1e-9), information


def _refine(noise: Floats, seen: Floats, information: Floats, doubt: float) -> None:
    noise[:, 1] = noise[:, 1] * _MEMORY + information
    noise[:, 0] += (seen - noise[:, 0]) * information / (noise[:, 1] + 1 / doubt)
