import json
from contextlib import closing
from datetime import timedelta
from itertools import count

import pytest
from msgspec.structs import replace

from chunav_core.campaign import load_campaign
from chunav_store.alerts.incidents import list_incidents
from chunav_stream.alerts.jobs import alert_jobs
from tests.support.posts import NOON, judged, write_batch
from tests.support.receiver import Receiver

CHANNEL = """
[[alerts.channels]]
name = "{0}"
type = "webhook"
url_env = "HOOK_{0}"
secret_env = "HOOK_SECRET"
{1}
"""


class Desk:
    """The alert jobs on a clock that the test moves, with a receiver for each channel."""

    def __init__(self, database, campaign, receivers):
        self.database, self.campaign, self.receivers = database, campaign, receivers
        self.now = NOON
        self._ids = count()
        self.restart()

    def restart(self):
        self.jobs = self.new_jobs()

    def new_jobs(self):
        return alert_jobs(self.database, self.campaign, lambda: self.now)

    def make(self, n=1, *, model="test-1", **fields):
        """Posts by different accounts, written now."""
        made = []
        for _, id in zip(range(n), self._ids, strict=False):
            usual = {"author": f"u{id}", "text": f"w{id}", "created_at": self.now}
            one = judged(id, **usual | fields)
            made.append(one._replace(judgement=replace(one.judgement, model=model)))
        return made

    def post(self, n=1, **fields):
        write_batch(self.database, self.make(n, **fields))

    def run(self, minutes=0.0):
        self.now += timedelta(minutes=minutes, seconds=1)
        for job in self.jobs:
            job.run()

    def incidents(self, kind=None):
        found = list_incidents(self.database, resolved_too=True)
        return [incident for incident in reversed(found) if kind in (None, incident.kind)]

    def heard(self, channel="ALL"):
        return [json.loads(request.body) for request in self.receivers[channel].requests]

    def events(self, channel="ALL"):
        return [(message["incident"]["id"], message["event"]) for message in self.heard(channel)]


@pytest.fixture
def desk(database, tmp_path, monkeypatch):
    routes = {"ALL": "", "BIHAR": 'states = ["bihar"]', "OPS": 'kinds = ["source", "worker"]'}
    settings = '[alerts]\nwatch_phrases = ["booth captur*"]\nmessages_per_hour = 3\n'
    path = tmp_path / "campaign.toml"
    path.write_text(settings + "".join(CHANNEL.format(*route) for route in routes.items()))
    with closing(Receiver()) as one, closing(Receiver()) as two, closing(Receiver()) as three:
        receivers = dict(zip(routes, (one, two, three), strict=True))
        monkeypatch.setenv("HOOK_SECRET", "sixteen-characters")
        for name, receiver in receivers.items():
            monkeypatch.setenv(f"HOOK_{name}", receiver.url)
        yield Desk(database, load_campaign(path), receivers)
