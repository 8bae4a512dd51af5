"""Serving an ASGI app from this process."""

import signal
import socket
from collections.abc import Callable

from starlette.types import ASGIApp

from chunav_core.errors import ChunavError
from chunav_dashboard.gate.exposure import Exposure
from chunav_dashboard.gate.guard import Guard

_LARGEST_MESSAGE = 4 << 20  # from a browser, which sends only the state of widgets


def check_port(host: str, port: int) -> None:
    _bind(host, port).close()


def listen(
    app: ASGIApp, exposure: Exposure, port: int, when_bound: Callable[[], object] = lambda: None
) -> None:
    """Serves it behind the Guard. Blocks, and returns on SIGINT or SIGTERM."""
    import uvicorn

    config = uvicorn.Config(
        Guard(app, exposure),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=3,
        ws_max_size=_LARGEST_MESSAGE,
    )
    server = uvicorn.Server(config)
    # Once it has stopped, uvicorn raises the signal again, which must not end our caller.
    before = {n: signal.signal(n, server.handle_exit) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        with _bind(exposure.host, port) as listener:
            when_bound()
            server.run([listener])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _bind(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise ChunavError(f"cannot listen on {host}:{port}: {cause}; try another --port") from None
    # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
