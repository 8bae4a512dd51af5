"""The dead-letter topic on a real Kafka, with no worker."""

from contextlib import closing

import pytest

from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.producer import Producer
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
