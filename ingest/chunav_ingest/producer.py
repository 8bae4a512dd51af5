"""Writing to Kafka, with kafka-python."""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, KafkaProducer
from kafka.errors import KafkaTimeoutError, TopicAlreadyExistsError

from chunav_core.post import Event
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.kafka_clients import client_options, explained
from chunav_ingest.records import pack

_IN_FLIGHT = 32  # records; kafka-python's own buffer has no bound
_DAY_MS = 86_400_000
# Kafka erases whole files, and by default fills each for a week.
_POSTS_TOPIC = {"retention.ms": str(30 * _DAY_MS), "segment.ms": str(_DAY_MS)}
# A letter stays until a null record with its key lets Kafka erase it.
_DEAD_LETTER_TOPIC = {"cleanup.policy": "compact", "max.compaction.lag.ms": str(_DAY_MS)}


class Record(NamedTuple):
    value: bytes | None
    key: bytes | None = None
    headers: Mapping[str, str] = {}


class Producer:
    """Connects and makes any missing topic. Everything here may raise BrokerUnavailable."""

    def __init__(self, settings: BrokerSettings) -> None:
        self.settings = settings
        options = client_options(settings)
        with explained(settings, "connect to"):
            with closing(KafkaAdminClient(**options)) as admin:
                self._create_topics(admin)
            self._producer = KafkaProducer(acks="all", enable_idempotence=True, **options)

    def send_posts(self, posts: Iterable[Event]) -> None:
        """Returns once the broker has acknowledged every post and deletion."""
        self.send(self.settings.topic, map(Record, pack(posts)))

    def send(self, topic: str, records: Iterable[Record]) -> None:
        """Returns once the broker has acknowledged every record."""
        in_flight: deque[Any] = deque()
        with explained(self.settings, "send to"):
            try:
                for value, key, headers in records:
                    encoded = [(name, text.encode()) for name, text in headers.items()]
                    in_flight.append(self._producer.send(topic, value, key, encoded))
                    if len(in_flight) > _IN_FLIGHT:
                        in_flight.popleft().get()
            finally:
                while in_flight:
                    in_flight.popleft().get()

    def close(self) -> None:
        with suppress(KafkaTimeoutError):  # whatever was reported as sent is acknowledged
            self._producer.close(timeout=1)

    def _create_topics(self, admin: KafkaAdminClient) -> None:
        wanted = {
            self.settings.topic: (self.settings.partitions, _POSTS_TOPIC),
            self.settings.dead_letter_topic: (1, _DEAD_LETTER_TOPIC),
        }
        for topic in wanted.keys() - set(admin.list_topics()):
            partitions, configs = wanted[topic]
            layout = {"num_partitions": partitions, "configs": configs}
            with suppress(TopicAlreadyExistsError):
                admin.create_topics({topic: layout}, wait_for_metadata=True)
