import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from chunav_core.rates import wilson_interval


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_the_interval_is_scipys_and_holds_the_rate(hits, misses):
    trials = max(1, hits + misses)
    low, high = wilson_interval(hits, trials)
    assert 0 <= low <= hits / trials <= high <= 1
    assert (low, high) == pytest.approx(binomtest(hits, trials).proportion_ci(method="wilson"))
