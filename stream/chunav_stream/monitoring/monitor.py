"""`/metrics` and `/health`, served from a thread of their own."""

import json
import socket
import threading
from collections.abc import Iterable, Sequence
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from prometheus_client import REGISTRY, make_wsgi_app

from chunav_core.errors import ChunavError
from chunav_core.pulse import Pulse
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.sources.source import Source
from chunav_store.database import Database
from chunav_stream.monitoring import metrics
from chunav_stream.monitoring.health import Health, Probe


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: Any) -> None:
        pass


class Monitor:
    """Listens at once, and answers `starting` until `follow`. With no port it does nothing."""

    def __init__(self, host: str, port: int | None) -> None:
        self._health = Health()
        self._metrics = make_wsgi_app()
        self._is_on = port is not None
        if port is not None:
            self._listen(host, port)

    def follow(
        self,
        database: Database,
        broker: BrokerSettings | None = None,
        *,
        sources: Sequence[Source] = (),
        pulses: Sequence[Pulse] = (),
    ) -> None:
        if not self._is_on:
            return
        probes: dict[str, Probe] = {"database": lambda: _ping(database)}
        if broker:
            probes["kafka"] = lambda: _measure_backlog(broker)
        REGISTRY.register(metrics.SourceMetrics(sources))
        self._health.follow([*pulses, *(source.pulse for source in sources)], probes)

    def _listen(self, host: str, port: int) -> None:
        class Server(ThreadingMixIn, WSGIServer):
            daemon_threads = True
            address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        try:
            server = Server((host, port), _Handler)
        except OSError as error:
            raise ChunavError(
                f"cannot serve metrics on {host}:{port}: {error.strerror}; "
                "each process needs a --metrics-port of its own"
            ) from None
        server.set_app(self._answer)
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def _answer(self, request: dict[str, Any], start: Any) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            return self._metrics(request, start)
        if request["PATH_INFO"] != "/health":
            start("404 Not Found", [("Content-Type", "text/plain")])
            return [b"Try /metrics or /health.\n"]
        status = self._health.status()
        code = "200 OK" if status in ("ok", "waiting") else "503 Service Unavailable"
        start(code, [("Content-Type", "application/json")])
        return [json.dumps({"status": status, "silent": self._health.silent_services()}).encode()]


def _ping(database: Database) -> None:
    with database.transaction():  # the pool tries each connection that it hands out
        pass


def _measure_backlog(broker: BrokerSettings) -> None:
    from chunav_ingest.kafka_clients import backlog  # `watch` does without Kafka's client

    records = backlog(broker)
    metrics.LAG_RECORDS.labels(broker.topic).set(records)
