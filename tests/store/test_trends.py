from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from chunav_core.campaign import find_zone
from chunav_core.verdict import TARGETS
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from tests.support.posts import NOON, judged, write_batch

INDIA = find_zone("Asia/Kolkata")
SOURCES = count()
POSTS = st.builds(
    judged,
    st.integers(0, 40),
    hate=st.sampled_from([True, False, None]),
    target=st.sampled_from(TARGETS),
    state=st.sampled_from([None, "IN-UP", "IN-TN"]),
    minutes=st.integers(0, 2000),
)


@settings(max_examples=20)
@given(st.lists(st.lists(POSTS, max_size=15), max_size=4))
def test_rollups_equal_a_count_of_the_posts(database, batches):
    source = f"run-{next(SOURCES)}"
    first = {}
    for batch in batches:
        write_batch(database, [j._replace(post=replace(j.post, source=source)) for j in batch])
        first = {j.post.id: j for j in reversed(batch)} | first
    expected = Counter()
    for j in first.values():
        key = (j.placement and j.placement.state, j.post.created_at.astimezone(INDIA).date())
        expected[key, "posts"] += 1
        expected[key, "judged"] += j.judgement.hate is not None
        expected[key, "flagged"] += j.judgement.hate is True
    found = trends(database, ["state", "day"], Selection(source=(source,)), INDIA)
    assert expected == Counter(
        {
            (tuple(t.keys.values()), m): getattr(t, m)
            for t in found
            for m in ("posts", "judged", "flagged")
        }
    )


def test_a_post_that_is_not_covered_is_never_clean(database):
    write_batch(database, [judged(1, hate=True), judged(2), judged(3, hate=None, language="bn")])
    bengali, english = trends(database, ["language"], Selection(), INDIA)
    assert (bengali.posts, bengali.judged, bengali.rate, bengali.low) == (1, 0, None, None)
    assert english.low < english.rate == 0.5 < english.high


def test_a_targets_rate_is_over_all_judged_posts(database):
    flagged = [judged(1, hate=True), judged(2, hate=True, target="community")]
    write_batch(database, [*flagged, judged(3), judged(4), judged(5, hate=None)])
    rates = {
        t.keys["target"]: (t.judged, t.rate)
        for t in trends(database, ["target"], Selection(), INDIA)
    }
    assert rates == {
        "community": (4, 0.25),
        "individual": (4, 0.25),
        "organization": (4, 0),
        "other": (4, 0),
    }
    assert trends(database, [], Selection(target=("community",)), INDIA)[0].rate == 0.25


def test_hours_and_days_are_the_campaigns(database):
    write_batch(database, [judged(1, minutes=719), judged(2, minutes=720)])
    found = trends(database, ["day", "hour"], Selection(), INDIA)
    assert [(t.keys["day"], t.keys["hour"].isoformat()) for t in found] == [
        (date(2024, 4, 19), "2024-04-19T23:00:00+05:30"),
        (date(2024, 4, 20), "2024-04-20T00:00:00+05:30"),
    ]


def test_the_hour_that_repeats_when_clocks_go_back_is_two_rows(database):
    times = [datetime(2024, 10, 27, hour, 10, tzinfo=UTC) for hour in (0, 1)]
    write_batch(database, [judged(n, created_at=time) for n, time in enumerate(times)])
    assert len(trends(database, ["hour"], Selection(), find_zone("Europe/London"))) == 2


def test_since_is_included_and_until_is_not(database):
    write_batch(database, [judged(n, minutes=n) for n in range(-3, 13)])
    selection = Selection(since=NOON, until=NOON + timedelta(minutes=10))
    assert trends(database, [], selection, INDIA)[0].posts == 10


def test_an_actors_rate_is_over_all_judged_posts_and_a_post_counts_once(database):
    batch = [
        judged(1, hate=True, actors=["bjp", "dmk"]),
        judged(2, hate=True, target="community", actors=["bjp"]),
        judged(3, actors=["dmk"]),
        judged(4, hate=True, state="IN-GA"),
    ]
    write_batch(database, batch)

    def ask(*by, **filters):
        found = trends(database, by, Selection(**filters), INDIA)
        return [(*t.keys.values(), t.judged, t.flagged, t.mentions) for t in found]

    assert ask("actor") == [("bjp", 4, 2, 2), ("dmk", 4, 1, 2)]
    assert ask("actor", target=("community",)) == [("bjp", 4, 1, 2), ("dmk", 4, 0, 2)]
    assert ask("actor", actor=("aap",)) == [("aap", 4, 0, 0)]
    assert ask("state", actor=("dmk",)) == [("IN-GA", 1, 0, 0), (None, 3, 1, 2)]
    assert ask("state", actor=("bjp", "dmk")) == [("IN-GA", 1, 0, 0), (None, 3, 2, 3)]
    assert ask("day", "topic", actor=("bjp", "dmk")) == [(date(2024, 4, 19), None, 4, 2, 3)]
    assert ask(source=("nowhere",), actor=("bjp",)) == [(0, 0, 0)]
