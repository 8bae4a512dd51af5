"""Alerts while stored posts are judged again, by a model that flags five times as many."""

from msgspec.structs import replace

from chunav_store.alerts.normals import hourly_standings
from chunav_store.questions.selection import Selection
from chunav_store.writing.verdicts import rejudge
from tests.stream.alerts.test_spikes import FIVE, STATES, live, surge
from tests.support.posts import judged


def stricter(texts):
    verdicts = (judged(hate=int(text[1:]) % 2 == 0).judgement for text in texts)
    return [replace(verdict, model="new") for verdict in verdicts]


def as_now_judged(desk):
    halves = ((state, hate) for state in STATES for hate in (True, False))
    return [p for state, hate in halves for p in desk.make(5, hate=hate, state=state, model="new")]


def test_no_step_raises_a_spike_and_the_new_normals_catch_a_real_one(desk):
    live(desk, 72, check=False)
    desk.run()
    for step, _ in enumerate(rejudge(desk.database, Selection(), "new", stricter, 360)):
        live(desk, 1, make=as_now_judged)
        if step == 2:
            desk.restart()
    assert desk.incidents() == []
    live(desk, 2, make=as_now_judged)
    hours = hourly_standings(desk.database, "overall", desk.now - 36 * FIVE, desk.now)
    assert hours and all(0.9 < hour.flagged / hour.expected < 1.1 for hour in hours)
    assert desk.incidents() == []
    live(desk, 3, surge(desk, n=60, model="new"), make=as_now_judged)
    assert [incident.states for incident in desk.incidents()] == [["IN-BR"]]
