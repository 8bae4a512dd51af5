"""Faust workers against real Kafka and Postgres."""

import json
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
from kafka import KafkaConsumer, KafkaProducer
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor

from chunav_core.campaign import find_zone
from chunav_ingest.records import pack
from chunav_store.alerts.health import worker_lags
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from tests.support.kafka import PASSWORD, USER
from tests.support.monitor import POISON, health, metric
from tests.support.posts import post, write_posts
from tests.support.processes import free_port, patched, wait_until


@pytest.fixture
def env(kafka, postgres):
    return kafka.new_topic() | {
        "CHUNAV_DB": postgres.new_database(),
        "CHUNAV_KAFKA_PARTITIONS": "1",
    }


@pytest.fixture
def ingest(chunav, env, tmp_path):
    def send(numbers):
        chunav("ingest", write_posts(tmp_path / "posts.csv", map(post, numbers)), env=env)

    return send


def stored(env):
    with closing(Database(env["CHUNAV_DB"])) as database:
        return trends(database, [], Selection(), find_zone("UTC"))[0].posts


def test_dead_letters_stall_nothing_and_can_be_replayed(chunav, kafka, env, ingest):
    def letters():
        wait_until(lambda: kafka.lag(topic) == 0)
        listed = chunav("dead-letters", "list", "--format", "jsonl", env=env).stdout
        return list(map(json.loads, listed.splitlines()))

    topic, port = env["CHUNAV_KAFKA_TOPIC"], free_port()
    ingest([1])
    half_bad = next(pack([post(2), post(3, "Vote, @ravi \x1b[2J", author="asha")]))
    poisoned = next(pack([post(4), post(5, "Long queues to vote, poison"), post(6)]))
    bad = [b"\xff not json", None, b'{"version": 2}', half_bad.replace(b'"3"', b"3"), poisoned]
    with closing(KafkaProducer(bootstrap_servers=kafka.servers)) as producer:
        for record in [*bad, bad[0]]:
            producer.send(topic, record, key=b"\xff").get()
    worker = chunav.start("worker", "--metrics-port", port, env=env, command=patched(POISON))

    empty, newer, half, garbage, crashed = before = letters()
    assert stored(env) == 4 and empty["size"] == 0 and garbage["preview"] is None
    assert newer["cause"].startswith("record format 2") and newer["origin"] == f"{topic}:0:3"
    assert half["preview"].startswith("Vote, [handle]") and "asha" not in str(half)
    assert "KeyError" in crashed["cause"] and "poison" not in crashed["cause"] + worker.output()
    assert "\x1b" not in chunav("dead-letters", "list", env=env).stdout
    assert metric(port, 'chunav_dead_letters_total{kind="unreadable"}') == 5
    assert metric(port, 'chunav_dead_letters_total{kind="crashed"}') == 1
    assert metric(port, 'chunav_posts_total{outcome="stored"}') == 4
    assert metric(port, "chunav_batch_seconds_count") > 0 and health(port) == (200, "ok")

    assert "back 1, still unreadable 4" in chunav("dead-letters", "replay", env=env).stderr
    assert [letter["id"] for letter in letters()] == [letter["id"] for letter in before]
    worker.terminate()
    assert worker.wait(30) == 0
    assert "read 11, stored 4, duplicate 0, filtered 0, rejected 7" in worker.output()

    chunav.start("worker", env=env)
    chunav("dead-letters", "save", half["id"], "--output", saved := chunav.folder / "it", env=env)
    mending = ("dead-letters", "replay", half["id"], "--mended", saved)
    assert "nothing was sent" in chunav.fails(*mending, env=env)
    saved.write_bytes(saved.read_bytes().replace(b'"id":3', b'"id":"3"'))
    chunav(*mending, env=env)
    assert "no dead letter" in chunav.fails(*mending, env=env)
    chunav("dead-letters", "replay", env=env)
    chunav("dead-letters", "discard", empty["id"], garbage["id"], env=env)
    assert letters() == [newer] and stored(env) == 6


def test_no_offset_moves_while_the_database_is_down(chunav, kafka, postgres, env, ingest):
    topic = env["CHUNAV_KAFKA_TOPIC"]
    ingest([0])
    first = chunav.start("worker", env=env)
    wait_until(lambda: kafka.lag(topic) == 0)
    postgres.crash()
    try:
        ingest(range(1, 301))
        wait_until(lambda: "trying again" in first.output())
        first.terminate()
        assert first.wait(30) == 0
        assert kafka.lag(topic) == 3
    finally:
        postgres.start()
    chunav.start("worker", env=env)
    wait_until(lambda: stored(env) == 301)


def test_a_worker_reports_and_outlives_a_broker_crash(chunav, kafka, env, ingest):
    def lag():
        with closing(Database(env["CHUNAV_DB"])) as database:
            return max(
                (w.lag_seconds for w in worker_lags(database, datetime.now(UTC))), default=99
            )

    ingest([0])
    quick_reports = patched("from chunav_stream.kafka import lag; lag._REPORT_SECONDS = 0.3")
    worker = chunav.start("worker", env=env, command=quick_reports)
    wait_until(lambda: stored(env) == 1)
    wait_until(lambda: lag() < 3)
    kafka.close()
    try:
        wait_until(lambda: lag() > 4)
    finally:
        kafka.start()
    ingest([1, 2])
    wait_until(lambda: stored(env) == 3)
    assert len(worker.output().splitlines()) < 50


def test_a_failing_model_ends_the_worker_and_loses_nothing(chunav, kafka, env, ingest):
    ingest(range(1500))
    failing = chunav.start("worker", env=env, command=patched(POISON.replace("poison", "")))
    assert failing.wait(120) == 1
    assert kafka.lag(env["CHUNAV_KAFKA_TOPIC"]) == 15
    assert not kafka.records(f"{env['CHUNAV_KAFKA_TOPIC']}-dead")
    chunav.start("worker", env=env)
    wait_until(lambda: stored(env) == 1500)


SLOW_MODEL = """
import time
from chunav_stream.pipeline import Pipeline
from chunav_stream.tally import Tally
Pipeline.process = lambda *_: time.sleep(1) or Tally()
"""


def test_a_slow_model_builds_lag_not_memory(chunav, kafka, env, ingest):
    topic, port = env["CHUNAV_KAFKA_TOPIC"], free_port()
    ingest([0])
    chunav.start("worker", "--metrics-port", port, env=env, command=patched(SLOW_MODEL))
    wait_until(lambda: kafka.lag(topic) == 0)
    before = metric(port, "process_resident_memory_bytes")
    record = next(pack(post(n, "vote " * 200) for n in range(100)))
    with closing(KafkaProducer(bootstrap_servers=kafka.servers)) as producer:
        for _ in range(1500):  # 160 MB
            producer.send(topic, record).get()
    wait_until(lambda: metric(port, f'chunav_lag_records{{topic="{topic}"}}') > 500)
    wait_until(lambda: metric(port, f'chunav_lag_seconds{{topic="{topic}"}}') > 5)
    assert metric(port, "process_resident_memory_bytes") - before < 40e6
    assert health(port) == (200, "ok")


SLOW_REBALANCE = """
import asyncio
from faust.tables.recovery import Recovery
from faust.transport.consumer import ThreadDelegateConsumer as Consumer
from chunav.cli import main

resume, fetch = Recovery._resume_streams, Consumer._getmany

async def resume_late(*arguments, **named):
    await asyncio.sleep(4)
    await resume(*arguments, **named)

Recovery._resume_streams = resume_late
Consumer._getmany = lambda self, active_partitions, timeout: fetch(self, active_partitions, 60)
main()
"""


def test_a_partition_with_no_commit_is_taken_over_from_its_start(chunav, kafka, env):
    """Faust drops a fetch that ends during a rebalance. The script makes sure that one does."""
    topic = env["CHUNAV_KAFKA_TOPIC"]
    env |= {"CHUNAV_KAFKA_PARTITIONS": "2"}
    chunav.start("worker", env=env, command=[sys.executable, "-c", SLOW_REBALANCE])
    wait_until(lambda: kafka.workers(topic) == 1)
    leaver = KafkaConsumer(
        topic,
        bootstrap_servers=kafka.servers,
        group_id=f"{topic}-workers",
        enable_auto_commit=False,
        partition_assignment_strategy=[RoundRobinPartitionAssignor],
    )
    with closing(leaver), closing(KafkaProducer(bootstrap_servers=kafka.servers)) as producer:
        [taken] = wait_until(lambda: leaver.poll(3000) or leaver.assignment())
        leaver.pause(taken)
        for n in range(60):
            producer.send(topic, next(pack([post(n)])), partition=taken.partition)
        producer.flush()
        leaver.poll(6000)
    wait_until(lambda: kafka.lag(topic) == 0)
    assert stored(env) == 60


def test_tls_and_sasl_reach_both_clients(chunav, kafka, env, ingest):
    env |= {
        "CHUNAV_KAFKA_SERVERS": f"127.0.0.1:{kafka.secure_port}",
        "CHUNAV_KAFKA_SECURITY_PROTOCOL": "SASL_SSL",
        "CHUNAV_KAFKA_CA_FILE": str(kafka.certificate),
        "CHUNAV_KAFKA_USERNAME": USER,
        "CHUNAV_KAFKA_PASSWORD": PASSWORD,
    }
    ingest(range(5))
    chunav.start("worker", env=env)
    wait_until(lambda: stored(env) == 5)

    impatient = patched("from chunav_ingest import kafka_clients as k; k.PATIENCE_MS = 3_000")
    wrong = {"password": {"CHUNAV_KAFKA_PASSWORD": "not-this"}}
    wrong["certificate"] = {"CHUNAV_KAFKA_CA_FILE": ""}
    for cause, setting in wrong.items():
        refused = chunav.start("ingest", "posts.csv", env=env | setting, command=impatient)
        assert refused.wait(60) == 1
        [line] = refused.output().splitlines()
        assert cause in line and "not-this" not in line
