"""Faust, set up as a plain consumer of raw records."""

import asyncio
import logging
import tempfile
import time
from typing import Any

import faust
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka

from chunav_ingest.broker_settings import BrokerSettings

_CHATTY = ("aiokafka", "aiokafka.consumer.fetcher", "aiokafka.consumer.group_coordinator")


class _OnceAMinute(logging.Filter):
    """While the broker is down, aiokafka says so some eighty times a second."""

    def __init__(self) -> None:
        self._said_at: dict[int, float] = {}  # by the line that logs

    def filter(self, record: logging.LogRecord) -> bool:
        if is_due := record.created - self._said_at.get(record.lineno, 0) >= 60:
            self._said_at[record.lineno] = record.created
        return is_due


class _ConsumerThread(aiokafka.AIOKafkaConsumerThread):
    async def on_start(self) -> None:
        """Leaves a failure to the worker, as Faust would print it four times, with tracebacks."""
        try:
            await super().on_start()
        except KafkaError as error:
            self.app.crash_reason = error
            await asyncio.Future()

    async def seek_to_committed(self) -> Any:
        """Faust drops the records that it fetches during a rebalance, and then calls this.

        aiokafka leaves a partition with no commit where it is, and those records would be lost.
        """
        return await self.call_thread(self._rewind, self._ensure_consumer())

    async def _rewind(self, consumer: Any) -> Any:
        committed = await consumer.seek_to_committed()
        if untouched := [part for part in consumer.assignment() if not committed.get(part, True)]:
            await consumer.seek_to_beginning(*untouched)
        return committed


class _Consumer(aiokafka.Consumer):
    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)


def last_fetch(app: Any) -> float:
    """The Unix time by which Kafka had answered for all of the app's partitions, or else 0."""
    consumer = app.consumer._thread._consumer
    subscription = consumer and consumer._subscription.subscription
    if app.rebalancing or not (subscription and (assignment := subscription.assignment)):
        return 0
    answers = ((assignment.state_value(part).timestamp or 0) / 1000 for part in assignment.tps)
    return min(answers, default=time.time())


def build_app(broker: BrokerSettings) -> faust.App:
    for name in _CHATTY:
        logging.getLogger(name).addFilter(_OnceAMinute())
    app = faust.App(
        broker.group,
        broker=[f"kafka://{address}" for address in broker.addresses],
        broker_credentials=_credentials(broker),
        # Under the JSON serializer, one bad record stalls the worker without a word.
        key_serializer="raw",
        value_serializer="raw",
        consumer_auto_offset_reset="earliest",
        broker_commit_interval=1.0,
        # A restarted worker cannot join until its dead self has timed out, and all wait with it.
        broker_session_timeout=10.0,
        broker_heartbeat_interval=1.0,  # how soon a worker hears that another has come or gone
        # Past this, a worker stays alive and consumes nothing, so no outage may reach it.
        broker_max_poll_interval=14 * 86_400.0,
        broker_max_poll_records=50,
        stream_buffer_maxsize=50,  # a slow model builds lag, not memory
        stream_recovery_delay=0.0,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        store="memory://",
        datadir=tempfile.gettempdir(),
        tabledir=tempfile.gettempdir(),
    )
    app.transport.Consumer = _Consumer  # type: ignore[misc]
    return app


def _credentials(broker: BrokerSettings) -> faust.SASLCredentials | faust.SSLCredentials | None:
    context = broker.tls_context()
    if broker.uses_sasl:
        return faust.SASLCredentials(
            username=broker.username,
            password=broker.password,
            ssl_context=context,
            mechanism=broker.sasl_mechanism,
        )
    return faust.SSLCredentials(context) if context else None
