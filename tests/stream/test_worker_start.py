"""Kafka dies between the worker's first contact and Faust's own connections."""

import pytest

from tests.support.processes import free_port, patched

ANSWERED_ONCE = """
from unittest.mock import AsyncMock, Mock
from aiokafka import AIOKafkaProducer
from chunav_stream.kafka import worker
worker.Producer = Mock()
"""
ANSWERED_TWICE = ANSWERED_ONCE + "AIOKafkaProducer.start = AsyncMock()"


@pytest.mark.parametrize("code", [ANSWERED_ONCE, ANSWERED_TWICE], ids=["producer", "consumer"])
def test_the_worker_says_so_in_a_line(chunav, code):
    broker = f"127.0.0.1:{free_port()}"
    worker = chunav.start("worker", "--broker", broker, command=patched(code))
    assert worker.wait(120) == 1
    *_, error = worker.output().splitlines()
    assert "Traceback" not in worker.output()
    assert error.startswith(f"chunav: cannot connect to the Kafka broker at {broker}")
