"""The Faust runner: records in, and an offset moved only once its posts are committed."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import timedelta
from functools import partial
from typing import Any

import faust
from aiokafka.errors import KafkaError

from chunav_core.post import Event
from chunav_core.pulse import Pulse
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.dead_letters import REPLAYED, prompt_erasure, send_letter, waiting_records
from chunav_ingest.kafka_clients import BrokerUnavailable, unavailable
from chunav_ingest.producer import Producer
from chunav_ingest.records import POSTS_PER_RECORD, pack, unpack
from chunav_store.database import DatabaseUnavailable
from chunav_stream.guarded import GuardedPipeline
from chunav_stream.jobs import start_jobs
from chunav_stream.kafka.faust_app import build_app, last_fetch
from chunav_stream.kafka.lag import LagReporter
from chunav_stream.monitoring import metrics
from chunav_stream.monitoring.health import SILENT_SECONDS
from chunav_stream.periodic import Job, run_jobs
from chunav_stream.tally import Tally

log = logging.getLogger(__name__)
_LONGEST_RETRY_WAIT = 10.0  # seconds
_DRAIN_SECONDS = 6  # for the batch in hand
_LEAVE_SECONDS = 2  # to commit offsets and leave the group


class _Stopped(Exception):
    """The worker was told to stop before the batch could be committed."""


class Worker:
    """Raises BrokerUnavailable if Kafka is out of reach at the start. Later, waits it out."""

    def __init__(
        self, pipeline: GuardedPipeline, broker: BrokerSettings, stopping: threading.Event
    ) -> None:
        self.pulse = Pulse()
        self._pipeline = pipeline
        self._broker = broker
        self._producer = Producer(broker)
        self._stopping = stopping
        self._lag = LagReporter(pipeline.database, self._stopping)
        self._idle = asyncio.Lock()
        self._failure: BaseException | None = None

    def run(self) -> None:
        """Consume until `stopping` is set. Raises what the agent could not get past.

        End the process afterwards. Faust restarts a failed agent without seeking back, which
        would lose its batch; a new process resumes from the last committed offset.
        """
        with closing(self._producer):
            start_jobs(self._pipeline, self._stopping, partial(waiting_records, self._broker))
            erasing = Job("letters", timedelta(hours=1), partial(prompt_erasure, self._producer))
            run_jobs([erasing], self._pipeline.database, self._stopping)
            self._lag.start()
            metrics.LAG_SECONDS.labels(self._broker.topic).set_function(self._lag.seconds)
            asyncio.new_event_loop().run_until_complete(self._serve())
        if self._failure:
            raise self._failure

    async def _serve(self) -> None:
        app = build_app(self._broker)
        app.agent(app.topic(self._broker.topic), name="posts", concurrency=1)(self._consume)
        starting = asyncio.ensure_future(app.start())
        while not self._stopping.is_set():
            if failure := app.crash_reason or (starting.done() and starting.exception()):
                if isinstance(failure, KafkaError):
                    raise unavailable(self._broker, "connect to", failure)
                self._fail(failure)
            elif starting.done():
                self._lag.fetched(fetched_at := last_fetch(app))
                if not self._idle.locked() and time.time() - fetched_at < SILENT_SECONDS:
                    self.pulse.beat()
            await asyncio.sleep(0.2)
        await self._leave(app)

    async def _leave(self, app: faust.App) -> None:
        try:
            await asyncio.wait_for(self._idle.acquire(), _DRAIN_SECONDS)
        except TimeoutError:
            log.warning("stopped with a batch in hand; the next worker will repeat it")
        try:
            async with asyncio.timeout(_LEAVE_SECONDS):
                await app.consumer.commit()
                await app.consumer.stop()
        except TimeoutError:
            log.warning("Kafka did not answer; the next worker may repeat the last batch")

    async def _consume(self, stream: Any) -> None:
        batch = self._pipeline.campaign.batch
        most_records = max(1, batch.size // POSTS_PER_RECORD)
        # `take` would acknowledge a batch that failed.
        async for events in stream.noack_take(most_records, within=batch.wait_seconds):
            async with self._idle:
                try:
                    await asyncio.to_thread(self._handle, [event.message for event in events])
                except _Stopped:
                    pass
                except Exception as error:
                    self._fail(error)
                else:
                    for event in events:
                        await stream.ack(event)
            if self._stopping.is_set():
                await asyncio.Future()  # a later acknowledgement would commit past this batch

    def _handle(self, messages: Sequence[faust.types.Message]) -> None:
        origins: dict[int, str] = {}  # by the identity of each event

        def set_aside(event: Event, cause: str) -> None:
            self._bury(next(pack([event])), cause, origins[id(event)])

        with self._lag.working_on(min(message.timestamp for message in messages)):
            events = []
            for message in messages:
                origin = f"{message.topic}:{message.partition}:{message.offset}"
                readable = self._read(message, origin)
                origins |= dict.fromkeys(map(id, readable), origin)
                events += readable
            for batch in self._pipeline.batches(events):
                self._retry(self._pipeline.process, batch, set_aside)

    def _read(self, message: faust.types.Message, origin: str) -> list[Event]:
        events, causes, remainder = unpack(message.value)
        if causes:
            self._bury(remainder, "; ".join(causes), origin)
            metrics.UNREADABLE.inc()
            self._pipeline.record(Tally(rejected=len(causes)))
        if REPLAYED in dict(message.headers or ()):
            self._pipeline.excuse(events)
        return events

    def _bury(self, record: bytes, cause: str, origin: str) -> None:
        log.warning("dead letter from %s: %r", origin, cause[:200])
        self._retry(send_letter, self._producer, record, cause, origin)

    def _retry(self, step: Callable[..., object], *arguments: Any) -> None:
        wait = 0.25
        while True:
            try:
                step(*arguments)
                return self.pulse.beat()
            except (DatabaseUnavailable, BrokerUnavailable) as error:
                self.pulse.refused()
                log.warning("%s; trying again", error)
            if self._stopping.wait(wait):
                raise _Stopped
            wait = min(wait * 2, _LONGEST_RETRY_WAIT)

    def _fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._stopping.set()
