"""The dashboard's own queries."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import binom

from chunav_core.campaign import load_campaign
from chunav_store.alerts.health import report_lag
from chunav_store.alerts.normals import Standing, save_normals
from chunav_store.alerts.vitals import read_vitals
from chunav_store.questions.comparisons import Comparison, compare_states, split_by_kind
from chunav_store.questions.listing import count_posts, find_posts
from chunav_store.questions.narrowing import Browsing, Narrowed, volumes
from chunav_store.questions.selection import Selection
from chunav_store.questions.snapshot import snapshot
from chunav_store.questions.trends import trends
from chunav_store.sources import Health, save_source, set_active
from tests.support.posts import NOON, judged, write_batch

ZONE, HOUR = ZoneInfo("Asia/Kolkata"), timedelta(hours=1)


@pytest.fixture
def stocked(database):
    """Bihar goes from 5% to 30%, and Goa stays at 30%."""
    stretches = [("IN-BR", -600, 5), ("IN-BR", 0, 30), ("IN-GA", -600, 30), ("IN-GA", 0, 30)]
    posts = [
        judged(f"{state}{minutes}-{n}", state=state, minutes=minutes, hate=n < flagged)
        for state, minutes, flagged in stretches
        for n in range(100)
    ]
    write_batch(database, [*posts, judged("unplaced", hate=True, target="community")])
    return database


def compared(database, **selected):
    selection = Browsing(since=NOON, **selected)
    return compare_states(database, selection, trends(database, ["state"], selection, ZONE), ZONE)


def test_a_state_is_judged_against_its_own_past_and_not_against_others(stocked):
    found = compared(stocked)
    assert (found.basis, found.worse()) == ("earlier", ["IN-BR"])
    assert found.states["IN-BR"].times == pytest.approx(6)


def test_the_detectors_normal_is_used_only_for_what_it_watched(stocked):
    hour = NOON - HOUR / 2
    save_normals(stocked, [Standing("state:IN-BR", hour, 99, 29, 28.0)])
    assert compared(stocked).basis == "earlier"  # it saw under half of the posts
    save_normals(stocked, [Standing("state:IN-GA", hour, 100, 30, 10.0)])
    found = compared(stocked)
    assert (found.basis, found.worse()) == ("detector", ["IN-GA"])
    assert compared(stocked, language=("en",)).basis == "earlier"
    write_batch(stocked, [judged("after it stopped", minutes=90)])
    assert compared(stocked).basis == "earlier"


@example(30, 0.005)
@given(st.integers(30, 2_000), st.floats(0.001, 0.3))
def test_a_state_at_its_normal_is_seldom_called_worse(judged, normal):
    levels = (Comparison(judged, k, normal, (normal, normal)).level for k in range(judged + 1))
    least = next(k for k, level in enumerate(levels) if "worse" in level)
    assert binom.sf(least - 1, judged, normal) <= 0.025


def test_a_narrowed_selection_is_not_counted_from_the_rollups(stocked):
    assert count_posts(stocked, Narrowed(not_flagged=True)) == 305


def test_the_kinds_of_hate_add_up(stocked):
    [flagged], [identity], [other] = split_by_kind(stocked, (), Selection(), ZONE)
    assert (flagged.flagged, identity.flagged, other.flagged, other.judged) == (96, 1, 95, 401)


def test_a_snapshot_does_not_see_what_is_stored_meanwhile(stocked):
    with snapshot(stocked) as frozen:
        before = count_posts(frozen, Selection())
        write_batch(stocked, [judged("late")])
        assert count_posts(frozen, Selection()) == before
    assert count_posts(stocked, Selection()) == before + 1


@pytest.mark.parametrize(
    ("selection", "size"),
    [
        (Browsing(state=("",)), 1),
        (Browsing(state=("", "IN-GA"), topic=(0,), flagged=True), 61),
        (Narrowed(not_identity_hate=True), 95),
        (Narrowed(not_flagged=True, state=("IN-BR",)), 165),
    ],
)
def test_a_chart_and_its_list_have_the_same_posts(stocked, selection, size):
    assert sum(volumes(stocked, selection, "hour", ZONE, 1_000).values()) == size
    assert len(find_posts(stocked, selection, identities=False, limit=1_000)) == size


def test_too_many_to_count_is_not_given_as_a_count(stocked):
    assert volumes(stocked, Narrowed(not_flagged=True), "hour", ZONE, 100) is None


def test_a_dead_feed_and_a_stopped_monitor_show_with_no_job_running(database):
    set_active(database, ["dead", "live", "quiet"])
    save_source(database, "live", Health(NOON, NOON))
    save_source(database, "quiet", Health(NOON, NOON - 7 * HOUR))
    report_lag(database, "slow", HOUR, NOON)
    vitals = read_vitals(database, load_campaign().alerts, NOON)
    assert [feed.status for feed in vitals.feeds] == ["out of reach", "live", "quiet"]
    assert (vitals.behind, vitals.is_checking) == (["slow"], False)
