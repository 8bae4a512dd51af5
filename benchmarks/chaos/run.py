"""One chaos run, from an empty database until all has settled."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.chaos.faults import Fault, fail_channel
from benchmarks.chaos.posts import actors, invent
from benchmarks.chaos.stage import Stage, Strike
from benchmarks.chaos.traps import lay_traps
from benchmarks.chaos.verifier import Evidence
from benchmarks.deployment import Deployment
from tests.support.kafka import Kafka
from tests.support.postgres import Postgres
from tests.support.receiver import Receiver

_CAMPAIGN = """
[sources]
bluesky.enabled = false
mastodon.enabled = false
folder.settle_seconds = 0.1
[batch]
size = {batch}
[topics]
update_seconds = 5
[alerts]
update_minutes = 0
[[alerts.channels]]
name = "pager"
type = "webhook"
url_env = "CHAOS_URL"
secret_env = "CHAOS_SECRET"
kinds = ["spike"]
"""


class Outcome(NamedTuple):
    evidence: Evidence
    exits: list[str]
    stalled: str | None  # what it never got past


def run(
    folder: Path,
    kafka: Kafka,
    postgres: Postgres,
    undisturbed_url: str,
    posts: int,
    faults: Sequence[Fault],
    seed: int,
    tell: Callable[[Strike], None] = print,
) -> Outcome:
    """The undisturbed run goes on meanwhile, so its database must be on another server."""
    now = datetime.now(UTC)
    given = invent(posts, faults.count(fail_channel), seed, now)
    with ExitStack() as stack:
        channel = stack.enter_context(closing(Receiver()))
        settings = {
            "CHUNAV_CAMPAIGN": "campaign.toml",
            "CHAOS_URL": channel.url,
            "CHAOS_SECRET": "made-up-for-this-run",
        }
        deployment = Deployment(folder, kafka, postgres.new_database(), settings)
        stack.callback(deployment.close)
        stage = Stage(deployment, postgres, channel, given, len(faults), seed)
        batch = min(1_000, max(1, stage.file_size // 3))  # so that a file takes several
        (folder / "campaign.toml").write_text(_CAMPAIGN.format(batch=batch) + actors(now))
        lay_traps(deployment)
        for command in ("ingest", "worker", "worker"):
            deployment.start(command)
        undisturbed = deployment.shell.start(
            "run", stage.files, "--db", undisturbed_url, env=deployment.env
        )
        stalled = None
        try:
            for number, fault in enumerate(faults):
                stage.catch_up()
                fault(stage)
                tell(stage.strikes[-1])
                stage.keep_in_reserve(len(faults) - number)
            stage.keep_in_reserve(0)
            _settle(stage, list(given.surges))
        except TimeoutError as error:
            stalled = str(error)
        if undisturbed.wait():
            raise RuntimeError(undisturbed.output())
        evidence = Evidence(
            url=deployment.url,
            undisturbed_url=undisturbed_url,
            posts=given.posts,
            surges=list(given.surges),
            alerts=[(request.status, json.loads(request.body)) for request in channel.requests],
            poisons=stage.poisons,
            dead_letters=[record.value for record in kafka.records(f"{deployment.topic}-dead")],
            in_flight=[strike.in_flight for strike in stage.strikes],
        )
        return Outcome(evidence, deployment.exits, stalled)


def _settle(stage: Stage, surges: Sequence[str]) -> None:
    """Until the deployment itself holds that it is done, which a lost post would not hinder."""
    deployment, files = stage.deployment, len(list(stage.inbox.iterdir()))

    def told_of() -> set[str]:
        taken = (json.loads(r.body) for r in stage.channel.requests if r.status == 200)
        return {state for alert in taken for state in alert["incident"]["states"]}

    steps = {
        "the files to be sent": lambda: (
            len(deployment.sql("SELECT json_object_keys(cursor) FROM sources")) == files
        ),
        "the offsets to be committed": lambda: not deployment.kafka.lag(deployment.topic),
        "the topics": lambda: not deployment.sql("SELECT 1 FROM posts WHERE awaits_topic LIMIT 1"),
        "the alerts": lambda: told_of().issuperset(surges),
    }
    for what, is_done in steps.items():
        deployment.wait(is_done, what, 0.5)
