"""Invented five-minute counts with known surges, in worlds that differ in what is hard."""

from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

DAY = 288  # buckets
DAYS, UNSCORED_DAYS = 28, 7  # the peer needs a week before it can judge


class World(NamedTuple):
    """Sizes are of the log of the rate, but for `correlation`, the beta-binomial's."""

    cycle: float = 0.3
    evening_peak: float = 0.0
    correlation: float = 0.004
    scatter: float = 0.0
    wander: float = 0.0  # lasts about two hours
    drift: float = 0.03  # in a day
    surge_volume: float = 1.0


WORLDS = {
    "plain": World(),
    "flat": World(cycle=0, correlation=1e-6, drift=0),
    "sharp cycle": World(cycle=0.35, evening_peak=0.5),
    "overdispersed": World(correlation=0.02),
    "heavy tails": World(correlation=1e-6, scatter=0.35, surge_volume=1.5),
    "wandering": World(wander=0.15),
    "drifting": World(drift=0.12),
}


class Stream(NamedTuple):
    """`posts` and `flagged` are series by bucket. A surge is its series, start and end."""

    posts: np.ndarray
    flagged: np.ndarray
    surges: list[tuple[int, int, int]]


def simulate(world: World, seed: int, series: int = 36) -> Stream:
    random = np.random.default_rng(seed)
    shape = (series, DAYS * DAY)
    turn = np.arange(shape[1]) * 2 * np.pi / DAY

    def each(low: float, high: float) -> np.ndarray:
        return random.uniform(low, high, (series, 1))

    def noise(size: float) -> np.ndarray:
        return random.normal(0, size, shape)

    volume = np.geomspace(5, 400, series)[:, None] * (1 + 0.7 * np.sin(turn - each(0, 1)))
    volume *= np.exp(noise(0.15))
    phase = turn - each(0, 2 * np.pi)
    change = world.cycle * each(0.6, 1.4) * np.cos(phase)
    change += world.evening_peak * np.exp(12 * (np.cos(phase - 1) - 1))
    change += noise(world.drift / np.sqrt(DAY)).cumsum(1) + noise(world.scatter)
    change += lfilter([np.sqrt(1 - 0.96**2)], [1, -0.96], noise(world.wander))
    rate = each(0.03, 0.12) * np.exp(change - change.mean(1, keepdims=True))

    surges = []
    for row in range(series):
        for week in range(UNSCORED_DAYS, DAYS, 7):
            start = week * DAY + int(random.integers(6 * DAY))
            end = start + int(random.integers(12, 49))
            rate[row, start:end] *= random.uniform(2, 4)
            volume[row, start:end] *= world.surge_volume
            surges.append((row, start, end))
        for factor in (*random.uniform(3, 10, 6), 0, 0, 0):  # rallies, then outages
            start = random.integers(shape[1])
            volume[row, start : start + random.integers(12, 72)] *= factor

    rate, size = rate.clip(max=0.9), 1 / world.correlation - 1
    posts = random.poisson(volume)
    return Stream(
        posts, random.binomial(posts, random.beta(rate * size, (1 - rate) * size)), surges
    )
