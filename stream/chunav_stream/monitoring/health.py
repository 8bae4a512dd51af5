"""Whether a process is working, waiting out an outage, or stuck."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, get_args

from chunav_core.pulse import Pulse
from chunav_stream.monitoring import metrics

Status = Literal["starting", "ok", "waiting", "stuck"]
Probe = Callable[[], object]
"""Returns if a service answers. Otherwise it may raise or hang."""

PROBE_SECONDS = 10.0
SILENT_SECONDS = 25.0  # with no answer for this long, a service is out
STUCK_SECONDS = 600.0  # above the slowest model's time for a batch


class Health:
    """Only `stuck` is worth a restart: time spent in an outage does not count towards it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._pulses: Sequence[Pulse] = ()
        self._answered_at: dict[str, float] = {}
        self._outage_ended_at = -math.inf
        for status in get_args(Status):
            metrics.HEALTH.labels(status).set_function(partial(self._is, status))

    def follow(self, pulses: Sequence[Pulse], probes: Mapping[str, Probe]) -> None:
        """Start-up is over. Each probe gets a thread."""
        self._answered_at = dict.fromkeys(probes, self._clock())
        self._pulses = pulses
        for service, probe in probes.items():
            metrics.SERVICE_UP.labels(service).set_function(partial(self._answers, service))
            threading.Thread(target=self._keep_asking, args=(service, probe), daemon=True).start()

    def status(self) -> Status:
        now = self._clock()
        if not self._pulses:
            return "starting"
        if self.silent_services():
            return "waiting"
        signs = (max(p.beat_at, p.refused_at, self._outage_ended_at) for p in self._pulses)
        if now - min(signs) > STUCK_SECONDS:
            return "stuck"
        return "waiting" if any(p.refused_at > p.beat_at for p in self._pulses) else "ok"

    def silent_services(self) -> list[str]:
        return [service for service in self._answered_at if not self._answers(service)]

    def _is(self, status: Status) -> bool:
        return self.status() == status

    def _answers(self, service: str) -> bool:
        return self._clock() - self._answered_at[service] <= SILENT_SECONDS

    def _keep_asking(self, service: str, probe: Probe) -> None:
        while True:
            with suppress(Exception):  # the work itself logs the cause
                probe()
                if not self._answers(service):
                    self._outage_ended_at = self._clock()
                self._answered_at[service] = self._clock()
            time.sleep(PROBE_SECONDS)
