"""Reading a process's metrics and health, and making its pipeline fail."""

import httpx

POISON = """
from chunav_stream.topics.keeper import TopicKeeper
assign = TopicKeeper.assign
TopicKeeper.assign = lambda self, texts: assign(
    self, [{}[text] if "poison" in text else text for text in texts]
)
"""


def _get(port, path):
    return httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, timeout=30)


def metric(port, name):
    """0 for one that is not there yet."""
    samples = dict(line.rsplit(" ", 1) for line in _get(port, "/metrics").text.splitlines())
    return float(samples.get(name, 0))


def health(port):
    answer = _get(port, "/health")
    return answer.status_code, answer.json()["status"]
