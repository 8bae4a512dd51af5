"""Rates with their uncertainty."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval of `hits / trials`. Needs at least one trial."""
    centre = hits + _Z**2 / 2
    spread = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    low = 0.0 if hits == 0 else (centre - spread) / (trials + _Z**2)
    high = 1.0 if hits == trials else (centre + spread) / (trials + _Z**2)
    return low, high
