"""The Faust runner: records in, and an offset moved only once its posts are committed."""

import asyncio
import logging
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import faust

from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.producer import BrokerUnavailable, Producer
from chunav_ingest.records import POSTS_PER_RECORD, unpack
from chunav_store.database import DatabaseUnavailable
from chunav_stream.faust_app import build_app, last_fetch
from chunav_stream.jobs import start_jobs
from chunav_stream.lag import LagReporter
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally

log = logging.getLogger(__name__)
T = TypeVar("T")
_LONGEST_RETRY_WAIT = 10.0  # seconds
_DRAIN_SECONDS = 8  # Docker kills ten seconds after SIGTERM


class _Stopped(Exception):
    """The worker was told to stop before the batch could be committed."""


class Worker:
    """Raises BrokerUnavailable at once if Kafka is out of reach. Once running, waits it out."""

    def __init__(self, pipeline: Pipeline, broker: BrokerSettings, heartbeat: Path | None) -> None:
        self.tally = Tally()
        self._pipeline = pipeline
        self._broker = broker
        self._heartbeat = heartbeat
        self._producer = Producer(broker)
        self._stopping = threading.Event()
        self._lag = LagReporter(pipeline.database, self._stopping)
        self._idle = asyncio.Lock()
        self._failure: BaseException | None = None

    def run(self) -> None:
        """Consume until SIGTERM or SIGINT. Raises what the agent could not get past.

        End the process afterwards. Faust restarts a failed agent without seeking back, which
        would lose its batch; a new process resumes from the last committed offset.
        """
        with closing(self._producer):
            start_jobs(self._pipeline, self._stopping)
            self._lag.start()
            asyncio.new_event_loop().run_until_complete(self._serve())
        if self._failure:
            raise self._failure

    async def _serve(self) -> None:
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, self._stopping.set)
        app = build_app(self._broker)
        app.agent(app.topic(self._broker.topic), name="posts", concurrency=1)(self._consume)
        starting = asyncio.ensure_future(app.start())
        while not self._stopping.is_set():
            if failure := app.crash_reason or (starting.done() and starting.exception()):
                self._fail(failure)
            elif starting.done():
                self._lag.fetched(last_fetch(app))
                if self._heartbeat:
                    self._heartbeat.touch()
            await asyncio.sleep(0.2)
        try:
            async with asyncio.timeout(_DRAIN_SECONDS):
                await self._idle.acquire()
                await app.consumer.commit()
                await app.consumer.stop()
        except TimeoutError:
            log.warning("stopped with work in hand; the next worker will repeat it")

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
        posts = []
        for message in messages:
            readable, causes = unpack(message.value)
            posts += readable
            if causes:
                origin = f"{message.topic}:{message.partition}:{message.offset}"
                log.warning("dead letter from %s: %r", origin, causes[0])
                self._retry(
                    self._producer.send_dead_letter, message.value, "; ".join(causes), origin
                )
                self.tally.rejected += len(causes)
        with self._lag.working_on(min(message.timestamp for message in messages)):
            for batch in self._pipeline.batches(posts):
                self.tally += self._retry(self._pipeline.process, batch)

    def _retry(self, step: Callable[..., T], *arguments: Any) -> T:
        wait = 0.25
        while True:
            try:
                return step(*arguments)
            except (DatabaseUnavailable, BrokerUnavailable) as error:
                log.warning("%s; trying again", error)
            if self._stopping.wait(wait):
                raise _Stopped
            wait = min(wait * 2, _LONGEST_RETRY_WAIT)

    def _fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._stopping.set()
