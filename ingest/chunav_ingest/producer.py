"""Writing to Kafka, with kafka-python."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaProducer
from kafka.errors import KafkaError, TopicAlreadyExistsError

from chunav_core.errors import ChunavError
from chunav_core.post import Event
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.records import MAX_RECORD_BYTES, pack

_CONNECT_MS = 10_000
_IN_FLIGHT = 32  # records; kafka-python's own buffer has no bound
_POSTS_KEPT_MS = 30 * 86_400_000


class BrokerUnavailable(ChunavError):
    """Kafka did not answer, or refused. Sending again is safe."""


class _LastComplaint(logging.Handler):
    """kafka-python only logs why a connection failed, and then raises a timeout."""

    cause: object = None

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Bootstrap connection") and isinstance(record.args, tuple):
            self.cause = record.args[1]


class Producer:
    """Connects and makes any missing topic. Everything here may raise BrokerUnavailable."""

    def __init__(self, settings: BrokerSettings) -> None:
        self._settings = settings
        options = _client_options(settings)
        with self._explained("connect to"):
            with closing(KafkaAdminClient(**options)) as admin:
                self._create_topics(admin)
            self._producer = KafkaProducer(acks="all", enable_idempotence=True, **options)

    def send_posts(self, posts: Iterable[Event]) -> None:
        """Returns once the broker has acknowledged every post and deletion."""
        in_flight: deque[Any] = deque()
        with self._explained("send to"):
            try:
                for record in pack(posts):
                    in_flight.append(self._producer.send(self._settings.topic, record))
                    if len(in_flight) > _IN_FLIGHT:
                        in_flight.popleft().get()
            finally:
                while in_flight:
                    in_flight.popleft().get()

    def send_dead_letter(self, record: bytes | None, cause: str, origin: str) -> None:
        """Returns once the broker holds the record. Cuts one that no broker would take."""
        headers = [("cause", cause[:2_000].encode()), ("origin", origin.encode())]
        value = (record or b"")[: MAX_RECORD_BYTES + 100_000]
        with self._explained("send to"):
            self._producer.send(self._settings.dead_letter_topic, value, headers=headers).get()

    def close(self) -> None:
        self._producer.close(timeout=1)  # whatever was reported as sent is acknowledged

    def _create_topics(self, admin: KafkaAdminClient) -> None:
        wanted = {
            self._settings.topic: (self._settings.partitions, _POSTS_KEPT_MS),
            self._settings.dead_letter_topic: (1, -1),
        }
        for topic in wanted.keys() - set(admin.list_topics()):
            partitions, kept_ms = wanted[topic]
            layout = {"num_partitions": partitions, "configs": {"retention.ms": str(kept_ms)}}
            with suppress(TopicAlreadyExistsError):
                admin.create_topics({topic: layout}, wait_for_metadata=True)

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        log, complaint = logging.getLogger("kafka"), _LastComplaint()
        log.addHandler(complaint)
        try:
            yield
        except KafkaError as error:
            where = f"{self._settings.servers} ({self._settings.security_protocol})"
            cause = str(complaint.cause or error)
            if self._settings.uses_sasl and "disconnected" in cause:
                cause += ", as happens when the user or password is wrong"
            raise BrokerUnavailable(
                f"cannot {action} the Kafka broker at {where}: {cause}"
            ) from None
        finally:
            log.removeHandler(complaint)


def _client_options(settings: BrokerSettings) -> dict[str, Any]:
    return {
        "bootstrap_servers": settings.addresses,
        "bootstrap_timeout_ms": _CONNECT_MS,
        "security_protocol": settings.security_protocol,
        "ssl_context": settings.tls_context(),
        "sasl_mechanism": settings.sasl_mechanism if settings.uses_sasl else None,
        "sasl_plain_username": settings.username,
        "sasl_plain_password": settings.password,
    }
