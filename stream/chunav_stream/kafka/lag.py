"""Tells the database how far behind a worker is, even while it is stuck or cut off."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from chunav_store.alerts.health import report_lag
from chunav_store.database import Database, DatabaseUnavailable

_REPORT_SECONDS = 10
_PAUSE_SECONDS = 1  # a shorter gap between two batches does not mean that the worker has caught up


class LagReporter(threading.Thread):
    def __init__(self, database: Database, stopping: threading.Event) -> None:
        super().__init__(name=f"{socket.gethostname()}-{os.getpid()}", daemon=True)
        self._database = database
        self._stopping = stopping
        self._in_hand: float | None = None
        self._last_lag = self._last_ended_at = 0.0
        self._fetched_at = time.time()

    def fetched(self, at: float) -> None:
        """Having nothing in hand is no lag only while Kafka keeps saying that there is nothing."""
        self._fetched_at = max(self._fetched_at, at)

    @contextmanager
    def working_on(self, sent_at: float) -> Iterator[None]:
        self._in_hand = sent_at
        yield
        now = time.time()
        self._last_lag, self._last_ended_at, self._in_hand = now - sent_at, now, None

    def seconds(self) -> float:
        now = time.time()
        since = min(self._in_hand or now, self._fetched_at)
        return max(now - since, self._last_lag if now - self._last_ended_at < _PAUSE_SECONDS else 0)

    def run(self) -> None:
        while not self._stopping.wait(_REPORT_SECONDS):
            with suppress(DatabaseUnavailable):
                report_lag(self._database, self.name, timedelta(seconds=self.seconds()))
