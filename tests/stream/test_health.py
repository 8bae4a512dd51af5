import threading
import time

from chunav_core.pulse import Pulse
from chunav_stream.monitoring import health
from chunav_stream.monitoring.health import STUCK_SECONDS, Health
from tests.support.processes import wait_until


class Clock:
    ahead = 0

    def __call__(self):
        return time.monotonic() + self.ahead


def test_one_loop_that_stands_still_is_stuck_unless_it_is_being_refused():
    clock, busy, still = Clock(), Pulse(), Pulse()
    state = Health(clock)
    assert state.status() == "starting"
    state.follow([busy, still], {})
    assert state.status() == "ok"
    still.beat_at -= STUCK_SECONDS + 1
    assert state.status() == "stuck"
    still.refused()
    assert state.status() == "waiting"
    still.beat()
    assert state.status() == "ok"


def test_time_spent_on_a_hanging_service_does_not_count(monkeypatch):
    monkeypatch.setattr(health, "PROBE_SECONDS", 3600)
    clock, answering = Clock(), threading.Event()
    state = Health(clock)
    state.follow([Pulse()], {"database": answering.wait})
    clock.ahead = 2 * STUCK_SECONDS
    assert (state.status(), state.silent_services()) == ("waiting", ["database"])
    answering.set()
    wait_until(lambda: not state.silent_services())
    assert state.status() == "ok"
