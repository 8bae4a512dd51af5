import re
import tomllib
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav.demo import election
from chunav.demo.campaign import demo_campaign
from chunav.demo.election import SURGE_STATE, invent_posts
from chunav.demo.scenes import staged_posts
from chunav_core.actors import ActorMatcher
from chunav_core.campaign import load_campaign
from chunav_core.filter import PostFilter
from chunav_core.language import COVERED, detect_language
from chunav_core.places import locate
from chunav_core.states import find_state

NOW = datetime(2027, 3, 10, 9, 30, 20, tzinfo=UTC)
HOUR = timedelta(hours=1)
SURGE_FROM = NOW - 3 * HOUR
INDIA = ZoneInfo("Asia/Kolkata")
SENTENCES, STATES = (
    tomllib.loads(Path(election.__file__).with_name(name).read_text("utf-8"))
    for name in ("sentences.toml", "states.toml")
)
INSULTS = [
    max(re.split(r"\{\w+\}", insult), key=len)
    for language in SENTENCES["languages"].values()
    for insults in language["insults"].values()
    for insult in insults
]


@pytest.fixture(scope="module")
def day():
    return list(invent_posts(NOW - 24 * HOUR, NOW, surge_from=SURGE_FROM))


@pytest.fixture(scope="module")
def kept(day):
    return [post for post in day if post.text not in SENTENCES["noise"]]


def state_of(post):
    placement = locate(post.text, post.location)
    return placement and placement.state


def abuse_share(posts):
    return sum(any(insult in post.text for insult in INSULTS) for post in posts) / len(posts)


def test_a_day_has_about_six_thousand_varied_posts_in_order(day):
    assert 5_700 < len(day) < 6_300
    assert len({post.id for post in day}) == len(day)
    assert len({post.text for post in day}) > 0.85 * len(day)
    assert all(first.created_at < second.created_at for first, second in pairwise(day))
    assert {post.source for post in day} == {"demo"}
    assert not any("{" in post.text for post in day)


def test_evenings_are_busier_than_nights(day):
    by_hour = Counter(post.created_at.astimezone(INDIA).hour for post in day)
    assert by_hour[18] > 2 * by_hour[4]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 600), max_size=5), st.integers(0, 9))
def test_cutting_a_span_into_windows_changes_nothing(cuts, seed):
    times = [NOW + timedelta(seconds=second) for second in [0, *sorted(cuts), 600]]
    surge_from = NOW + timedelta(seconds=200)
    pieces = [
        post
        for start, end in pairwise(times)
        for post in invent_posts(start.astimezone(INDIA), end, seed, surge_from=surge_from)
    ]
    assert pieces == list(invent_posts(times[0], times[-1], seed, surge_from=surge_from))


def test_seeds_share_no_ids():
    first, second = ({post.id for post in invent_posts(NOW, NOW + HOUR, seed)} for seed in (0, 1))
    assert first and second and first.isdisjoint(second)


def test_a_faster_pace_follows_on_without_repeating_an_id(day):
    live = list(invent_posts(NOW, NOW + HOUR, pace=3))
    assert len(live) == pytest.approx(3 * len(list(invent_posts(NOW, NOW + HOUR))), rel=0.05)
    assert {post.id for post in live}.isdisjoint(post.id for post in day)


def test_the_filter_drops_the_noise_and_nothing_else(day, kept):
    reason_to_drop = PostFilter(load_campaign().filter).reason_to_drop
    assert [post for post in day if not reason_to_drop(post.text)] == kept
    reasons = {reason_to_drop(post.text) for post in day}
    assert reasons == {None, "off_topic", "hashtags_only", "advert"}


def test_posts_are_in_every_covered_language_and_a_few_in_others(kept):
    languages = Counter(detect_language(post.text) for post in kept)
    assert all(languages[code] > 300 for code in COVERED)
    assert languages["bn"] and languages["te"]
    assert sum(languages[code] for code in COVERED) > 0.95 * len(kept)


def test_posts_fall_in_the_listed_states_or_in_none(kept):
    states = Counter(map(state_of, kept))
    assert states.keys() == {None, *map(find_state, STATES)}
    assert states[None] / len(kept) == pytest.approx(0.15, abs=0.02)


def test_cutting_the_scenes_into_windows_changes_nothing():
    times = [NOW + timedelta(minutes=minutes) for minutes in (-1500, -45, -12, -0.3, 0, 7)]
    pieces = [post for span in pairwise(times) for post in staged_posts(*span, NOW)]
    assert sorted(post.id for post in pieces) == sorted(
        {post.id for post in staged_posts(times[0], times[-1], NOW)}
    )
    assert len(pieces) > 500


def test_the_only_actors_are_invented_and_are_found_in_every_script():
    campaign = demo_campaign(NOW)
    assert len(campaign.actors.enabled()) == 11
    find = ActorMatcher(campaign.actors).find
    for language in SENTENCES["languages"].values():
        assert list(find(f"BJP {language['names']['community'][0]}")) == ["zorvani"]


def test_abuse_surges_in_one_state_only(kept):
    before = [post for post in kept if post.created_at < SURGE_FROM]
    during = [post for post in kept if post.created_at >= SURGE_FROM]
    surge_state = find_state(SURGE_STATE)
    inside = [post for post in during if state_of(post) == surge_state]
    elsewhere = [post for post in during if state_of(post) not in (surge_state, None)]
    assert abuse_share(before) == pytest.approx(0.08, abs=0.015)
    assert abuse_share(elsewhere) == pytest.approx(0.08, abs=0.03)
    assert abuse_share(inside) == pytest.approx(0.6, abs=0.05)
