"""A short chaos run, and proof that its verifier can fail."""

from contextlib import closing

import psycopg
import pytest

from benchmarks.chaos import faults
from benchmarks.chaos.run import run
from benchmarks.chaos.verifier import verify
from tests.support.postgres import Postgres

FAULTS = [
    faults.kill_worker_giving_topics,
    faults.fail_channel,
    faults.send_poison,
    faults.crash_database,
    faults.join_worker,
    faults.retire_worker,
    faults.kill_ingestor_before_its_cursor,
    faults.crash_broker,
]
ONE_POST = "seq = (SELECT min(seq) FROM posts)"
ONE_BUCKET = "ctid = (SELECT min(ctid) FROM {})"


@pytest.fixture(scope="module")
def evidence(tmp_path_factory, kafka, postgres):
    with closing(Postgres()) as calm:
        folder = tmp_path_factory.mktemp("chaos")
        outcome = run(folder, kafka, postgres, calm.new_database(), 6_000, FAULTS, seed=0)
        assert outcome.stalled is None, (folder, outcome.exits)
        yield outcome.evidence


def failed(evidence):
    return {c.name: (c.missing, c.extra) for c in verify(evidence) if not c.passed}


def test_nothing_is_lost_or_counted_twice(evidence):
    assert failed(evidence) == {}
    assert all(check.expected for check in verify(evidence))
    assert len(evidence.posts) == 6_000 and evidence.alerts[0][0] == 503


@pytest.mark.parametrize(
    ("damage", "check", "found"),
    [
        (f"DELETE FROM posts WHERE {ONE_POST}", "Posts, against the input", (1, 0)),
        (
            f"CREATE TEMP TABLE copy AS SELECT * FROM posts WHERE {ONE_POST};"
            "UPDATE copy SET seq = 0, key = 'again'; INSERT INTO posts SELECT * FROM copy",
            "Posts, against the input",
            (0, 1),
        ),
        (
            f"UPDATE posts SET hate_score = hate_score + 1e-9 WHERE {ONE_POST}",
            "Posts and verdicts, against undisturbed",
            (1, 1),
        ),
        (
            f"UPDATE rollups SET posts = 2 * posts WHERE {ONE_BUCKET.format('rollups')}",
            "`rollups`, against undisturbed",
            (1, 1),
        ),
        (
            f"DELETE FROM actor_rollups WHERE {ONE_BUCKET.format('actor_rollups')}",
            "`actor_rollups`, against a recount",
            (1, 0),
        ),
        (
            "INSERT INTO half_hourly_all VALUES (0, '', 1, 1, 0, 0, 0, 0, 0, 0)",
            "Summaries, against the rollups",
            (0, 1),
        ),
        (
            "INSERT INTO incidents (kind, alarms, opened_at, seen_at, revision) "
            "SELECT kind, alarms, opened_at, seen_at, revision FROM incidents",
            "Surges, against incidents",
            (0, 1),
        ),
    ],
    ids=["lost", "doubled", "verdict", "count", "no count", "summary", "incident"],
)
def test_the_verifier_sees_one_wrong_row(evidence, postgres, damage, check, found):
    url = postgres.new_database(copy_of=evidence.url)
    with psycopg.connect(url) as connection:
        connection.execute(damage)
    assert failed(evidence._replace(url=url))[check] == found


def test_the_verifier_misses_an_alert_and_a_dead_letter(evidence):
    refused = [alert for alert in evidence.alerts if alert[0] != 200]
    assert failed(evidence._replace(alerts=refused, dead_letters=[])) == {
        "Alerts delivered": (1, 0),
        "Poison records in dead letters": (3, 0),
    }
