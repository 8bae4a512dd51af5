"""A rate corrected by a stratified sample that people have read.

This is stratified prediction-powered inference: the model's rate, plus the weighted mean of the
readers' answers less the model's. A stratum is all flagged or all not, so the model's terms cancel
and what is left is the weighted mean of the answers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

SCORE_EDGES = (0.03, 0.1, 0.3, 0.7)  # between the strata of one language and flag
_FEWEST = 2  # drawn from any stratum
_DOUBT = 0.03  # the least rate to plan for: the most thinly drawn stratum sets the interval's top
_HALVINGS = 45
_LIMIT = 3.841459  # 95% of chi-squared with one degree of freedom

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    rate: Floats
    low: Floats
    high: Floats


def allocate(sizes: ArrayLike, mean_scores: ArrayLike, total: int) -> NDArray[np.int64]:
    """How many to draw from each stratum: Neyman's rule, with the scores as a guess at the rates.

    A bad guess costs precision, and biases nothing.
    """
    room = np.asarray(sizes, np.int64)
    guess = np.clip(mean_scores, _DOUBT, 0.5)  # a model that is sure of hate is often wrong
    worth = room * np.sqrt(guess * (1 - guess))
    drawn = np.minimum(room, _FEWEST)
    for _ in range(min(total, room.sum()) - drawn.sum()):
        drawn[np.argmax(worth / np.sqrt(drawn * (drawn + 1)) * (drawn < room))] += 1
    return drawn


def reading_order(drawn: NDArray[np.int64], rng: np.random.Generator) -> NDArray[np.intp]:
    """The stratum of each turn. Each has an early one, and any start is a smaller, like sample."""
    strata = np.repeat(np.arange(len(drawn)), drawn)
    ranks = np.concatenate([np.arange(count) for count in drawn])
    times = (ranks + rng.random(len(strata))) / drawn[strata]
    return strata[np.argsort(np.where(ranks == 0, rng.random(len(strata)) - 1, times))]


def estimate(sizes: ArrayLike, yes: ArrayLike, no: ArrayLike, unknown: ArrayLike) -> Estimate:
    """The rate and its 95% interval, from counts whose last axis is the strata.

    A drawn post is `unknown` if it was deleted unread, or its reader could not tell. Neither
    happens at random, so the interval's lower end takes them all as no and its upper end as yes.
    The rate takes them to be like the rest of their stratum, and leaves out a stratum with no
    answer. Every stratum needs at least one drawn post of some kind.
    """
    sizes, yes, no, unknown = (np.asarray(a, np.float64) for a in (sizes, yes, no, unknown))
    answered, seen = yes + no, yes + no + unknown
    known = sizes * (answered > 0)
    rate = (known * yes / np.maximum(answered, 1)).sum(-1) / known.sum(-1)
    low, high = _lower_end(sizes, yes, seen), 1 - _lower_end(sizes, no, seen)
    return Estimate(rate, np.minimum(low, rate), np.maximum(high, rate))


def _lower_end(sizes: Floats, hits: Floats, seen: Floats) -> Floats:
    """Of the score interval, which for one stratum is Wilson's.

    The usual variance is zero for a large stratum in which no hate was found, which is common at
    low rates. So a rate is tested with the variance of the likeliest strata that add up to it.
    """
    weights, found = sizes / sizes.sum(-1, keepdims=True), hits / seen
    leverage = weights / seen * (sizes - seen) / np.maximum(sizes - 1, 1)  # none in a census

    def likeliest(log_pull: Floats) -> Floats:
        """Solves `found - p = pull * leverage * p * (1 - p)`."""
        pull = np.exp(log_pull)[..., None] * leverage
        return 2 * found / (1 + pull + np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - found)))

    under, over = np.full(found.shape[:-1], -5.0), np.full(found.shape[:-1], 35.0)
    for _ in range(_HALVINGS):
        middle = (under + over) / 2
        rates = likeliest(middle)
        z_squared = np.exp(middle) * (weights * (found - rates)).sum(-1)
        too_far = z_squared > _LIMIT
        under, over = np.where(too_far, under, middle), np.where(too_far, middle, over)
    return (weights * likeliest(under)).sum(-1)
