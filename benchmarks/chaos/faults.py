"""The faults. Each waits until posts are flowing, strikes, and leaves recovery to the product."""

import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC
from random import Random

from benchmarks.chaos.stage import Stage
from benchmarks.chaos.traps import Trap, armed, caught, waiting
from benchmarks.deployment import Member
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.files import PostFile
from chunav_ingest.producer import Producer, Record
from chunav_ingest.records import pack

Fault = Callable[[Stage], None]
_LONGEST_OUTAGE = 3  # seconds, before the service is started again


def kill_worker(stage: Stage) -> None:
    stage.flow()
    _kill(stage, stage.deployment.running("worker")[0], "wherever it is")


def kill_worker_in_a_write(stage: Stage) -> None:
    stage.flow()
    with armed(stage.deployment, Trap.COUNTS):
        stage.feed()
        _kill(stage, caught(stage.deployment, Trap.COUNTS), "with half of its counts written")


def kill_worker_saving_topics(stage: Stage) -> None:
    with armed(stage.deployment, Trap.MODEL):
        stage.feed()
        caught(stage.deployment, Trap.MODEL)
        stage.flow()
        _kill(stage, caught(stage.deployment, Trap.MODEL), "saving a new topic model")


def kill_worker_giving_topics(stage: Stage) -> None:
    """It must come first, while stored posts wait for the first topic model."""
    deployment = stage.deployment
    with armed(deployment, Trap.TOPICS):
        stage.feed()
        caught(deployment, Trap.TOPICS)
        stage.feed()
        deployment.wait(lambda: waiting(deployment) > 1, "a batch to queue behind the topics")
        _kill(stage, caught(deployment, Trap.TOPICS), "giving topics to stored posts")


def kill_ingestor(stage: Stage) -> None:
    stage.flow()
    stage.feed()
    time.sleep(stage.random.uniform(0, 0.3))
    _kill(stage, stage.deployment.running("ingest")[0], "wherever it is")


def kill_ingestor_before_its_cursor(stage: Stage) -> None:
    with armed(stage.deployment, Trap.CURSOR):
        stage.feed()
        ingestor = caught(stage.deployment, Trap.CURSOR)
        stage.feed()
        _kill(stage, ingestor, "between sending a file and noting so")


def join_worker(stage: Stage) -> None:
    worker = stage.deployment.start("worker")
    stage.deployment.wait(
        lambda: "Reading" in worker.process.output() or worker.process.poll(), "a new worker"
    )
    stage.flow()
    stage.strike(f"{worker.name} joins")


def retire_worker(stage: Stage) -> None:
    stage.flow()
    worker = stage.deployment.running("worker")[0]
    stage.strike(f"{worker.name} leaves on SIGTERM")
    if status := stage.deployment.retire(worker):
        stage.deployment.exits.append(f"{worker.name}, {status}: on SIGTERM")


def crash_broker(stage: Stage) -> None:
    _outage(stage, "kill -9 of Kafka", stage.deployment.kafka.close, stage.deployment.kafka.start)


def crash_database(stage: Stage) -> None:
    _outage(stage, "Postgres crashes", stage.postgres.crash, stage.postgres.start)


def send_poison(stage: Stage) -> None:
    """A file's posts go straight to Kafka among bad records, and some share one with a bad post."""
    marks = [f"poison-{len(stage.poisons) + n}.".encode() for n in range(3)]
    settings = BrokerSettings.from_environment(environment=stage.deployment.env)
    with closing(Producer(settings)) as producer:
        stage.flow()
        first, *rest = pack(PostFile(stage.take(), UTC))
        bad = [
            b"\xff\x00 not JSON " + marks[0],
            b'{"version": 99, "posts": ["%s"]}' % marks[1],
            first.replace(b'"posts":[', b'"posts":[{"text": "%s"},' % marks[2], 1),
        ]
        stage.strike("three poison records")
        producer.send(settings.topic, map(Record, [*bad, *rest]))
    stage.poisons += marks


def fail_channel(stage: Stage) -> None:
    """As a surge arrives, the channel goes down until it has refused an alert."""
    stage.flow()
    stage.strike("the alert channel fails")
    stage.channel.refusals += 1
    if stage.surges:
        stage.feed(stage.surges)


_ROUND = (
    kill_worker,
    kill_worker_in_a_write,
    kill_worker_saving_topics,
    kill_ingestor,
    kill_ingestor_before_its_cursor,
    join_worker,
    retire_worker,
    crash_broker,
    crash_database,
    send_poison,
)


def schedule(faults: int, seed: int) -> list[Fault]:
    """Rounds of every kind, shuffled. Each opens with a surge, whose incident must outlast it."""
    random, chosen = Random(seed), [kill_worker_giving_topics]
    while len(chosen) < faults:
        chosen += [fail_channel, *random.sample(_ROUND, len(_ROUND))]
    return chosen[:faults]


def _kill(stage: Stage, member: Member, where: str) -> None:
    stage.strike(f"kill -9 of {member.name}, {where}")
    stage.deployment.kill(member)


def _outage(stage: Stage, what: str, stop: Callable[[], None], start: Callable[[], None]) -> None:
    stage.flow()
    stage.strike(what)
    stop()
    try:
        stage.feed()
        time.sleep(stage.random.uniform(0, _LONGEST_OUTAGE))
    finally:
        start()
