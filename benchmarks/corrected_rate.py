"""How often the corrected rate's interval holds the truth, and how many reviews it saves.

    python benchmarks/corrected_rate.py

Each case is one invented population, from which samples are drawn with the product's allocation
and reading order, and estimated with its estimator.
"""

from bisect import bisect
from itertools import product
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import binom

from chunav_core.correction import SCORE_EDGES, allocate, estimate, reading_order
from chunav_core.rates import wilson_interval

POSTS, AUDITS = 1_000_000, 10_000
RATES = (0.01, 0.02, 0.05, 0.1)
LANGUAGES = {"share": (0.4, 0.25, 0.2, 0.1, 0.05), "hate": (1, 1.4, 0.7, 0.8, 1)}
MODELS = {"good": (0.7, 0.03), "weak": (0.5, 0.08)}  # recall and false positives
_z = NormalDist().inv_cdf


class Population(NamedTuple):
    sizes: np.ndarray
    hateful: np.ndarray
    scores: np.ndarray
    flagged_rate: float


class Result(NamedTuple):
    coverage: float
    width: float
    bias: float


def population(rate: float, model: str, rng: np.random.Generator, posts: int = POSTS) -> Population:
    """Scores are normal on the logit scale, and not calibrated to the true rate."""
    recall, false_positives = MODELS[model]
    language = rng.choice(len(LANGUAGES["share"]), posts, p=LANGUAGES["share"])
    hate = rng.random(posts) < rate * np.take(LANGUAGES["hate"], language) / np.dot(
        *LANGUAGES.values()
    )
    score = expit(1.8 * rng.normal(np.where(hate, _z(recall), _z(false_positives))))
    keys = language * 100 + np.digitize(score, sorted((*SCORE_EDGES, 0.5)))
    _, stratum, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    hateful = np.bincount(stratum, hate).astype(int)
    return Population(sizes, hateful, np.bincount(stratum, score) / sizes, np.mean(score >= 0.5))


def simulate(
    posts: Population,
    rng: np.random.Generator,
    size: int,
    read: int,
    deleted: tuple[float, float] = (0, 0),
    audits: int = AUDITS,
) -> Result:
    """Draw `size` and read the first `read`. `deleted` are the shares of hate and of the rest."""
    order = reading_order(allocate(posts.sizes, posts.scores, size), rng)
    seen = np.bincount(order[:read])
    yes = rng.hypergeometric(posts.hateful, posts.sizes - posts.hateful, seen, (audits, len(seen)))
    lost_yes, lost_no = rng.binomial(yes, deleted[0]), rng.binomial(seen - yes, deleted[1])
    rate, low, high = estimate(
        posts.sizes, yes - lost_yes, seen - yes - lost_no, lost_yes + lost_no
    )
    truth = posts.hateful.sum() / posts.sizes.sum()
    covered = (low <= truth) & (truth <= high)
    return Result(covered.mean(), np.mean(high - low), rate.mean() - truth)


def plain_reviews(rate: float, width: float) -> int:
    """How many a simple random sample needs for a Wilson interval as narrow, on average."""

    def mean_width(size: int) -> float:
        hits = np.arange(int(binom.isf(1e-9, size, rate)) + 1)
        widths = [np.diff(wilson_interval(int(k), size))[0] for k in hits]
        return np.dot(binom.pmf(hits, size, rate), widths)

    return bisect(range(20_000), False, lo=10, key=lambda size: mean_width(size) <= width)


def main() -> None:
    rng = np.random.default_rng(2024)
    print("model  true  flagged  case                coverage   width    bias  plain needs  saved")
    for model, rate in product(MODELS, RATES):
        posts = population(rate, model, rng)
        cases = {
            "1,000": (1_000, 1_000),
            "3,000": (3_000, 3_000),
            "300 of 1,000": (1_000, 300),
            "1,000, deletions": (1_000, 1_000, (0.2, 0.02)),
        }
        for name, case in cases.items():
            found = simulate(posts, rng, *case)
            plain = plain_reviews(rate, found.width)
            saving = f"{plain:11,}  {1 - case[1] / plain:5.0%}" if len(case) == 2 else ""
            print(
                f"{model:5} {rate:5.0%} {posts.flagged_rate:8.1%}  {name:19} {found.coverage:8.1%} "
                f"{found.width:7.2%} {found.bias:+7.2%}  {saving}"
            )


if __name__ == "__main__":
    main()
