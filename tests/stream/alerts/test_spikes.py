from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from chunav_core.post import UNDATED
from chunav_store.alerts.incidents import acknowledge, silence
from chunav_store.alerts.normals import hourly_standings
from chunav_stream.alerts.backtest import backtest, stored_hours
from tests.support.posts import write_batch

FIVE = timedelta(minutes=5)
STATES = ("IN-BR", "IN-TN", "IN-UP")


def usual(desk, times=1, **fields):
    return [
        post
        for state in STATES
        for hate, n in ((True, 1), (False, 9))
        for post in desk.make(n * times, hate=hate, state=state, **fields)
    ]


def live(desk, buckets, extra=list, make=usual, check=True):
    posts = []
    for _ in range(buckets):
        posts += make(desk) + extra()
        desk.now += FIVE
        if check:
            write_batch(desk.database, posts)
            posts = []
            desk.run()
    write_batch(desk.database, posts)


def surge(desk, state="IN-BR", n=20, **fields):
    fields = {"target": "community", "actors": ["muslims"]} | fields
    return lambda: desk.make(n, hate=True, state=state, **fields)


@pytest.fixture
def calm(desk):
    """Five hours of one flag in ten, in three states."""
    live(desk, 60, check=False)
    desk.run()
    return desk


def test_a_surge_is_one_incident_that_opens_and_resolves(calm):
    live(calm, 3, surge(calm))
    [incident] = calm.incidents()
    keys = {alarm.key for alarm in incident.alarms}
    assert keys >= {"state:IN-BR", "identity", "target:community"}
    assert "state:IN-TN" not in keys
    [opened] = calm.heard("BIHAR")
    assert opened["title"] == "Spike in flagged posts in Bihar (incident 1)"
    assert opened["body"].startswith(
        "42 flagged from 42 accounts, against 6.0 expected: 70.0% of 60"
    )
    assert "19 Apr 17:00 IST to 19 Apr 17:10 IST" in opened["body"]
    assert "Top actors: Muslims" in opened["body"]
    assert opened["body"].endswith("\nhttp://127.0.0.1:8501/incidents?id=1")

    since = calm.now - FIVE
    [hour] = hourly_standings(calm.database, "state:IN-BR", since, calm.now)
    assert (hour.judged, hour.flagged) == (150, 69) and hour.flagged > 3 * hour.expected
    [usual] = hourly_standings(calm.database, "state:IN-TN", since, calm.now)
    assert 0.8 < usual.flagged / usual.expected < 1.2
    past = backtest(stored_hours(calm.database, calm.campaign.alerts.false_alarms_per_week))
    assert {spike.series for spike in past.spikes} == keys

    calm.restart()
    live(calm, 14)
    assert calm.events() == calm.events("BIHAR") == [(1, "opened"), (1, "resolved")]
    assert calm.events("OPS") == []


def test_a_rally_one_account_an_old_file_and_a_new_model_page_nobody(calm):
    live(calm, 3, make=lambda desk: usual(desk, times=6))
    live(calm, 4, surge(calm, author="one"))
    live(calm, 3, surge(calm, source=UNDATED))
    live(calm, 3, lambda: surge(calm, created_at=calm.now - timedelta(days=365))())
    live(calm, 4, surge(calm, model="new"), make=lambda desk: usual(desk, model="new"))
    assert calm.incidents() == []


def test_a_model_that_reaches_workers_one_by_one_pages_nobody(calm):
    def mixed(desk):
        return usual(desk) + usual(desk, model="new")

    live(calm, 26, make=mixed, check=False)
    live(calm, 3, surge(calm, model="new"), make=lambda desk: usual(desk, model="new"))
    assert calm.incidents() == []


def test_late_posts_raise_one_incident_however_many_workers_look(calm):
    late = []
    live(calm, 4, lambda: late.extend(surge(calm)()) or [])
    assert calm.incidents() == []
    write_batch(calm.database, late)
    calm.now += timedelta(seconds=1)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda jobs: [job.run() for job in jobs], [calm.new_jobs() for _ in range(4)])
        )
    assert len(calm.incidents()) == 1
    assert calm.events() == [(1, "opened")]


def test_imported_history_warms_a_running_detector(desk):
    desk.now += 100 * FIVE
    desk.run()
    desk.now -= 100 * FIVE
    live(desk, 100, check=False)
    live(desk, 2, surge(desk))
    assert desk.events() == [(1, "opened")]


def test_unrelated_states_are_two_incidents(calm):
    bihar, tamil_nadu = surge(calm), surge(calm, "IN-TN", target="organization", actors=["dmk"])
    live(calm, 2, bihar)
    live(calm, 2, lambda: bihar() + tamil_nadu())
    assert [incident.states for incident in calm.incidents()] == [["IN-BR"], ["IN-TN"]]
    assert {id for id, _ in calm.events("BIHAR")} == {1}


def test_a_nationwide_surge_is_one_incident(calm):
    live(calm, 2, lambda: [post for state in STATES for post in surge(calm, state)()])
    assert [incident.states for incident in calm.incidents()] == [list(STATES)]


def test_growth_is_told_until_it_is_acknowledged(calm):
    live(calm, 4, surge(calm))
    assert calm.events() == [(1, "opened"), (1, "updated")]
    acknowledge(calm.database, 1, "Asha")
    live(calm, 2, surge(calm, n=80))
    assert len(calm.events()) == 2


def test_a_silence_holds_for_its_desks_but_not_for_one_newly_reached(calm):
    def everywhere():
        return [post for state in STATES for post in surge(calm, state)()]

    live(calm, 2, lambda: surge(calm, "IN-TN")() + surge(calm, "IN-UP")())
    told = calm.events()
    for incident in calm.incidents():
        silence(calm.database, incident.id, "Asha", timedelta(hours=2), calm.now)
    live(calm, 3, everywhere)
    assert calm.events() == told
    assert [event for _, event in calm.events("BIHAR")] == ["opened"]
