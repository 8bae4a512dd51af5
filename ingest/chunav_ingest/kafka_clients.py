"""What our uses of kafka-python share: signing in, and saying why a call failed."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError

from chunav_core.errors import ChunavError
from chunav_ingest.broker_settings import BrokerSettings

PATIENCE_MS = 10_000


class BrokerUnavailable(ChunavError):
    """Kafka did not answer, or refused. Sending again is safe."""


class NoTopicsYet(ChunavError):
    """Kafka has no topic at all, so the name is not to blame."""


class _Complaints(logging.Handler):
    """kafka-python only logs why a connection failed, tries until a deadline, and then raises a
    timeout. The deadline may cut the last try short, so the one before it tells the cause."""

    def __init__(self) -> None:
        super().__init__()
        self.last_two: deque[object] = deque(maxlen=2)

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Bootstrap connection") and isinstance(record.args, tuple):
            self.last_two.append(record.args[1])


def client_options(settings: BrokerSettings) -> dict[str, Any]:
    return {
        "bootstrap_servers": settings.addresses,
        "bootstrap_timeout_ms": PATIENCE_MS,
        "security_protocol": settings.security_protocol,
        "ssl_context": settings.tls_context(),
        "sasl_mechanism": settings.sasl_mechanism if settings.uses_sasl else None,
        "sasl_plain_username": settings.username,
        "sasl_plain_password": settings.password,
    }


def unavailable(settings: BrokerSettings, action: str, cause: object) -> BrokerUnavailable:
    where = f"{settings.servers} ({settings.security_protocol})"
    return BrokerUnavailable(f"cannot {action} the Kafka broker at {where}: {cause}")


@contextmanager
def explained(settings: BrokerSettings, action: str) -> Iterator[None]:
    """Turns kafka-python's errors into BrokerUnavailable."""
    log, complaints = logging.getLogger("kafka"), _Complaints()
    log.addHandler(complaints)
    try:
        yield
    except KafkaError as error:
        cause = str(next(iter(complaints.last_two), error))
        if settings.uses_sasl and "disconnected" in cause:
            cause += ", as happens when the user or password is wrong"
        raise unavailable(settings, action, cause) from None
    finally:
        log.removeHandler(complaints)


@contextmanager
def reading(
    settings: BrokerSettings, topic: str, group: str | None = None
) -> Iterator[tuple[KafkaConsumer, dict[TopicPartition, int]]]:
    """A consumer that joins no group and commits nothing, and where each partition now ends."""
    options = {"enable_auto_commit": False, "allow_auto_create_topics": False}
    with (
        explained(settings, "read from"),
        closing(KafkaConsumer(group_id=group, **options, **client_options(settings))) as consumer,
    ):
        if not (topics := consumer.topics()):
            raise NoTopicsYet("Kafka has no topic yet; the first worker or ingestor makes ours")
        if topic not in topics:
            raise ChunavError(f"Kafka has no topic {topic}; check CHUNAV_KAFKA_TOPIC")
        partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
        yield consumer, consumer.end_offsets(partitions, PATIENCE_MS)


def backlog(settings: BrokerSettings) -> int:
    """How many records the workers have yet to commit."""
    with reading(settings, settings.topic, settings.group) as (consumer, ends):
        starts = consumer.beginning_offsets(list(ends), PATIENCE_MS)
        return sum(
            max(0, end - max(starts[part], consumer.committed(part, timeout_ms=PATIENCE_MS) or 0))
            for part, end in ends.items()
        )
