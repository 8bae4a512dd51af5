"""The dead-letter topic on a real Kafka, with no worker."""

import time
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest

from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.dead_letters import (
    discard,
    prompt_erasure,
    send_letter,
    waiting_letters,
    waiting_records,
)
from chunav_ingest.producer import Producer
from chunav_ingest.records import pack
from chunav_stream.failed_posts import keep_in_file, kept_records
from chunav_stream.jobs import forget_deletions
from tests.store.test_changes import deletion, deliver, stored
from tests.support.posts import judged, post
from tests.support.processes import patched


@pytest.fixture
def env(kafka):
    return kafka.new_topic() | {"CHUNAV_KAFKA_PARTITIONS": "1"}


@pytest.fixture
def producer(env):
    with closing(Producer(BrokerSettings.from_environment(environment=env))) as opened:
        yield opened


def test_a_new_kafka_has_no_letters_but_a_mistyped_topic_is_an_error(chunav, env, producer):
    bare = patched("from kafka import KafkaConsumer; KafkaConsumer.topics = lambda _: set()")
    listing = chunav.start("dead-letters", "list", env=env, command=bare)
    assert listing.wait(60) == 0 and "no topic yet" in listing.output()
    mistyped = env | {"CHUNAV_KAFKA_TOPIC": "psots"}
    assert "no topic psots-dead" in chunav.fails("dead-letters", "list", env=mistyped)


def test_a_deletion_is_remembered_while_its_post_waits(database, producer, tmp_path, monkeypatch):
    monkeypatch.setattr("chunav_store.writing.deletions.TOMBSTONE_LIFE", timedelta(0))
    unreadable = b'{"version": 2, "posts": [null, {"source": "test", "id": 3}]}'
    for record in (*pack([post(1), post(9, repost_of="2")]), unreadable, b"\xff"):
        send_letter(producer, record, "a cause", "an origin")
    deliver(database, *map(deletion, (1, 2, 3, 4)))
    forget_deletions(database, partial(waiting_records, producer.settings))
    keep_in_file(tmp_path, post(5), "a cause")
    deliver(database, deletion(5))
    forget_deletions(database, partial(kept_records, tmp_path))
    deliver(database, judged(1), judged(9, repost_of="2"), judged(3), judged(5))
    deliver(database, judged(4, text="never set aside"))
    assert stored(database, "text") == [("",)] * 4 + [("never set aside",)]


def test_old_letters_can_be_discarded_together(chunav, env, producer):
    topic, last_week = producer.settings.dead_letter_topic, int(time.time() - 7 * 86_400) * 1000
    producer._producer.send(topic, b"old", b"key", timestamp_ms=last_week).get()
    send_letter(producer, b"new", "a cause", "an origin")
    assert "ids or --days" in chunav.fails("dead-letters", "discard", env=env)
    chunav("dead-letters", "discard", "--days", 6, env=env)
    assert list(waiting_records(producer.settings)) == [b"new"]


def test_kafka_is_prompted_only_while_it_holds_a_closed_letter(kafka, producer):
    send_letter(producer, b"text", "a cause", "an origin")
    prompt_erasure(producer)
    discard(producer, waiting_letters(producer.settings))
    prompt_erasure(producer)
    values = [record.value for record in kafka.records(producer.settings.dead_letter_topic)]
    assert values == [b"text", None, None]
