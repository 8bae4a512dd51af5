"""Ending a long-running command in time, whatever its threads are waiting for."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chunav.terminal import say
from chunav_core.errors import ChunavError

_DEADLINE_SECONDS = 8.5  # Docker kills ten seconds after SIGTERM
_STOPS = (signal.SIGTERM, signal.SIGINT)


@contextmanager
def until_stopped(
    summary: Callable[[], object] | None = None, unfinished: int = 0
) -> Iterator[threading.Event]:
    """Yields an event that SIGTERM and SIGINT set, and ends the process when the block does.

    If the block outlasts the deadline, the process ends all the same, with the status
    `unfinished`. That is as safe as a kill: no offset or cursor is ahead of what is stored.
    """
    stopping, leaving = threading.Event(), threading.Lock()

    def leave(status: int, last_words: object) -> None:
        try:
            leaving.acquire()
            if last_words:
                say(str(last_words))
        finally:
            os._exit(status)  # a thread that is stuck on an outage must not hold the process

    def enforce() -> None:
        while told.recv(1)[0] not in _STOPS:
            pass
        stopping.set()
        time.sleep(_DEADLINE_SECONDS)
        say("Stopped with work in hand; the next start repeats it.")
        leave(unfinished, summary and summary())

    # The socket hears a signal even while the main thread is blocked, or uvicorn has the handlers.
    told, telling = socket.socketpair()
    telling.setblocking(False)
    signal.set_wakeup_fd(telling.fileno())
    for stop in _STOPS:
        signal.signal(stop, lambda *_: None)
    threading.Thread(target=enforce, daemon=True).start()
    try:
        yield stopping
    except ChunavError as error:
        leave(1, f"chunav: {error}")
    except Exception:
        logging.getLogger("chunav").exception("failed; the next start resumes from here")
        leave(1, summary and summary())
    leave(0, summary and summary())
