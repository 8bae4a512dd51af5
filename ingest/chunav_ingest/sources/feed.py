"""Where a source's tasks put what they read, until it is made durable."""

import threading
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from chunav_core.post import Event, Post
from chunav_store.sources import Health

MOST_WAITING = 5_000  # events; past this a source waits, so a slow pipeline costs no memory


class Stopped(Exception):
    """The process is stopping."""


class Clock:
    def __init__(self, stopping: threading.Event) -> None:
        self._stopping = stopping

    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        if self._stopping.wait(min(seconds, threading.TIMEOUT_MAX)):
            raise Stopped


class Feed:
    """Shared by a source's threads. A cursor only ever leaves with the events that it covers."""

    def __init__(self, clock: Clock, cursor: dict[str, Any], health: Health) -> None:
        self.now, self.sleep = clock.now, clock.sleep
        self._cursor = cursor
        self._health = health
        self._events: list[Event] = []
        self._errors: dict[int, str] = {}  # by thread, that is, by task
        self._lock = threading.Lock()

    @property
    def cursor(self) -> Mapping[str, Any]:
        """The position after all that has been put. Its values must not be changed in place."""
        return self._cursor

    def put(self, events: Sequence[Event] = (), cursor: Mapping[str, Any] | None = None) -> None:
        """Note contact with the service, queue events, and move the given keys of the cursor.

        Blocks while too many events wait, and may raise Stopped.
        """
        while events and len(self._events) >= MOST_WAITING:
            self.sleep(0.05)
        now = self.now()
        with self._lock:
            self._events += events
            self._health = self._health._replace(last_contact=now)
            if any(isinstance(event, Post) for event in events):
                self._health = self._health._replace(last_post=now)
        self.move(cursor or {})

    def move(self, changes: Mapping[str, Any]) -> None:
        """Set keys of the cursor to JSON values. None removes a key."""
        if changes:
            with self._lock:
                merged = {**self._cursor, **changes}
                self._cursor = {key: value for key, value in merged.items() if value is not None}

    def report(self, error: str | None) -> bool:
        """Set or clear the calling task's error. True if that is news."""
        with self._lock:
            before = self._errors.pop(threading.get_ident(), None)
            if error:
                self._errors[threading.get_ident()] = error
            summary = "; ".join(sorted(set(self._errors.values())))
            self._health = self._health._replace(error=summary or None)
        return error != before

    @property
    def health(self) -> Health:
        return self._health

    def take(self) -> tuple[list[Event], Mapping[str, Any]]:
        """The waiting events, and the cursor to save once they are durable."""
        with self._lock:
            events, self._events = self._events, []
            return events, self._cursor
