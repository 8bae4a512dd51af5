"""A generator that runs on another core. This module is light, so that it can start early."""

import gc
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from pkgutil import resolve_name
from typing import Any, Self

from chunav_core.errors import ChunavError


class SecondProcess:
    """Runs `module:function` on the messages that are sent, and iterates over what it yields.

    What it raises is raised here. It ends on `close`, or as soon as this process does, even by
    kill -9. A process pool would outlive a kill, and could not be stopped part way.
    """

    def __init__(self, function: str) -> None:
        context = get_context("spawn")  # a fork is unsafe with threads, CUDA or open databases
        messages, self._messages = context.Pipe(duplex=False)
        self._replies, replies = context.Pipe(duplex=False)
        self._sender = ThreadPoolExecutor(1)
        self._process = context.Process(
            target=_serve, args=(function, messages, replies, gc.get_threshold()), daemon=True
        )
        with messages, replies:
            self._process.start()

    def send(self, message: object) -> None:
        """Never waits, so the caller must limit how far ahead it gets."""
        self._sender.submit(self._messages.send_bytes, pickle.dumps(message))

    def finish(self) -> Self:
        """No more messages. The replies that are left can still be read."""
        self._sender.submit(self._messages.close)
        return self

    def has_reply(self) -> bool:
        return bool(wait([self._replies], 0))

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        try:
            reply = self._replies.recv()
        except EOFError:
            self._process.join()
            if status := self._process.exitcode:
                raise ChunavError(f"the second process died ({status}); is memory short?") from None
            raise StopIteration from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._sender.shutdown()
        self._messages.close()
        self._replies.close()


def _serve(
    function: str, messages: Connection, replies: Connection, thresholds: tuple[int, ...]
) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # the first process says when to stop
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(*thresholds)
    try:
        for reply in resolve_name(function)(_received(messages)):
            replies.send(reply)
    except Exception as error:
        error.add_note(traceback.format_exc())
        with suppress(BrokenPipeError):
            replies.send(error)
    os._exit(0)  # without the time that it takes to free everything


def _received(messages: Connection) -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield messages.recv()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
