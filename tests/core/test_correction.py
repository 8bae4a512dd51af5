import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.corrected_rate import population, simulate
from chunav_core.correction import allocate, estimate, reading_order
from chunav_core.rates import wilson_interval

counts = st.tuples(st.integers(0, 40), st.integers(1, 40), st.integers(0, 5), st.integers(0, 10**6))


@given(st.integers(0, 300), st.integers(0, 300))
def test_one_large_stratum_gives_wilsons_interval(yes, no):
    no += yes == 0
    _, low, high = estimate([1e12], [yes], [no], [0])
    assert (low, high) == pytest.approx(wilson_interval(yes, yes + no), abs=1e-6)


def test_it_is_the_models_rate_plus_its_weighted_mistakes():
    rate, _, _ = estimate([3_700, 96_300], [19, 1], [81, 299], [0, 0])
    assert rate == pytest.approx(0.037 + 0.037 * -81 / 100 + 0.963 * 1 / 300)


def test_reading_every_post_leaves_no_doubt():
    assert estimate([10, 1, 89], [7, 1, 0], [3, 0, 89], [0, 0, 0]) == pytest.approx((0.08,) * 3)


def test_finding_no_hate_in_a_large_stratum_does_not_rule_it_out():
    _, _, high = estimate([1_000, 99_000], [50, 0], [50, 100], [0, 0])
    assert high > 0.03


@given(st.lists(counts, min_size=1, max_size=8))
def test_unknown_posts_may_be_all_hate_or_none(strata):
    yes, no, unknown, rest = np.array(strata).T
    sizes = yes + no + unknown + rest
    rate, low, high = estimate(sizes, yes, no, unknown)
    assert 0 <= low <= rate <= high <= 1
    assert low <= estimate(sizes, yes, no + unknown, 0 * unknown).low + 1e-9
    assert high >= estimate(sizes, yes + unknown, no, 0 * unknown).high - 1e-9


@given(st.lists(st.tuples(st.integers(1, 500), st.floats(0, 1)), min_size=1, max_size=30))
def test_every_stratum_is_drawn_from_and_read_early(strata):
    sizes, scores = zip(*strata, strict=True)
    drawn = allocate(sizes, scores, 100)
    assert drawn.sum() == min(100, sum(sizes))
    assert all((drawn >= 1) & (drawn <= sizes))
    order = reading_order(drawn, np.random.default_rng(0))
    assert list(np.bincount(order)) == list(drawn)
    assert len(set(order[: len(sizes)])) == len(sizes)


@pytest.mark.parametrize("rate", [0.01, 0.03, 0.1])
def test_the_interval_covers_the_truth_95_times_in_100(rate):
    rng = np.random.default_rng(0)
    posts = population(rate, "good", rng, 200_000)
    for read in (1_000, 400):
        found = simulate(posts, rng, 1_000, read, audits=4_000)
        assert 0.93 <= found.coverage <= 0.97
        assert abs(found.bias) < 0.0005
    assert simulate(posts, rng, 1_000, 1_000, (0.5, 0.0), audits=1_000).coverage >= 0.93
