import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.campaign import load_campaign
from chunav_stream.alerts.detector import HOUR, Counts, Detector

DAY, START = 288, 1_711_929_600
TIME = np.arange(6 * DAY)
SURGE = 5 * DAY + 100
SETTING = 0.01  # strict, so that these few series should raise no false alarm


def draw(volume=60, rate=0.06, correlation=0.003, series=8):
    random = np.random.default_rng(1)
    posts = random.poisson(volume, (series, len(TIME)))
    size = 1 / correlation
    return posts, random.binomial(posts, random.beta(rate * size, (1 - rate) * size, posts.shape))


def counts(posts, flagged, first=0):
    series, bucket = np.indices(posts.shape).reshape(2, -1)
    names = [*map(str, range(len(posts)))]
    return Counts(names, series, START + 300 * (first + bucket), posts.ravel(), flagged.ravel())


def began(hours):
    return sorted(
        (int(hour.names[row]), (hour.start - START) // 300 + int(column))
        for hour in hours
        for row, column in np.argwhere(hour.began)
    )


def spikes(posts, flagged, new_models=()):
    return began(Detector(SETTING).run(counts(posts, flagged), new_models))


def during(length, factor, start=SURGE):
    return np.where((start <= TIME) & (start + length > TIME), factor, 1)


def test_a_surge_is_raised_once_and_soon():
    found = spikes(*draw(rate=0.06 * during(36, 3)))
    assert [series for series, _ in found] == list(range(8))
    assert all(SURGE <= bucket < SURGE + 9 for _, bucket in found)


@pytest.mark.parametrize(
    "calm",
    [
        {"volume": 60 * during(48, 20)},
        {"volume": 60 * during(DAY, 0, start=3 * DAY)},
        {"volume": 0.3},
        {"volume": 400, "rate": 0.06 * np.exp(0.5 * np.sin(TIME * 2 * np.pi / DAY))},
        {"volume": 400, "correlation": 0.04},
        {"volume": 400, "rate": 0.04 * 2 ** (TIME / len(TIME))},
        {"volume": 400, "rate": 0.06 * during(1, 6)},
        {"rate": 0.6},
        {"rate": 0.001},
    ],
    ids=[
        "rally",
        "outage",
        "sparse",
        "cycle",
        "overdispersed",
        "drift",
        "fluke",
        "high-rate",
        "rare",
    ],
)
def test_what_is_not_a_surge_raises_nothing(calm):
    assert spikes(*draw(**calm)) == []


def test_the_default_keeps_to_its_budget_of_false_alarms():
    default = load_campaign().alerts.false_alarms_per_week
    calm = draw(volume=np.geomspace(5, 400, 140)[:, None], series=140)
    series_weeks = 140 * 6 / 7
    assert len(began(Detector(default).run(counts(*calm)))) <= 1.5 * default * series_weeks


def test_a_surge_on_the_first_day_is_caught():
    found = spikes(*draw(rate=0.06 * during(36, 5, start=150)))
    assert [series for series, bucket in found if 150 <= bucket < 162] == list(range(8))


def test_a_surge_from_nothing_is_caught():
    posts = np.full((1, len(TIME)), 50)
    assert spikes(posts, (during(12, 11) - 1)[None]) == [(0, SURGE + 1)]


def test_a_new_model_raises_nothing_and_a_surge_under_it_does():
    rate = 0.04 * during(4 * DAY, 3, start=3 * DAY + 5) * during(24, 3)
    found = spikes(*draw(rate=rate), new_models={START + 72 * HOUR})
    assert [SURGE <= bucket < SURGE + 6 for _, bucket in found] == [True] * 8


def test_a_surge_in_the_second_hour_after_a_new_model_is_caught():
    change = 3 * DAY + 5
    rate = 0.04 * during(4 * DAY, 2, start=change) * during(24, 4, start=change + 19)
    found = spikes(*draw(rate=rate), new_models={START + 72 * HOUR})
    assert [19 <= bucket - change < 27 for _, bucket in found] == [True] * 8


def test_a_lasting_rise_becomes_the_normal():
    rate = 0.04 * during(4 * DAY, 3, start=3 * DAY) * during(24, 3)
    found = spikes(*draw(rate=rate, series=1))
    assert [bucket // DAY for _, bucket in found] == [3, 5]


def test_other_series_later_buckets_and_pauses_change_nothing():
    posts, flagged = draw(volume=15, rate=0.06 * during(48, 3))
    whole = spikes(posts, flagged)
    assert len(whole) >= 6
    assert spikes(posts[:1], flagged[:1]) == [spike for spike in whole if spike[0] == 0]
    last = max(bucket for _, bucket in whole) + 1
    assert spikes(posts[:, :last], flagged[:, :last]) == whole
    detector = Detector(SETTING)
    list(detector.run(counts(posts[:, :DAY], flagged[:, :DAY])))
    assert began(detector.run(counts(posts[:, DAY:], flagged[:, DAY:], first=DAY))) == whole


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(
            st.sampled_from([1, 1, 1, 5, 12, 100_000]),
            st.sampled_from([0, 1, 2, 50, 10**4, 10**12]),
            st.sampled_from([0, 0.01, 0.5, 1]),
        ),
        min_size=40,
        max_size=150,
    )
)
def test_any_counts_give_a_sane_expectation(rows):
    steps, posts, shares = np.array(rows).T
    columns = (0 * steps, START + 300 * steps.cumsum(), posts, posts * shares)
    hours = list(Detector(SETTING).run(Counts(["a"], *(c.astype(int) for c in columns))))
    assert sum(hour.judged.sum() for hour in hours) == posts.sum()
    for hour in hours:
        assert np.isnan(hour.expected).all() or (hour.expected <= hour.judged).all()
