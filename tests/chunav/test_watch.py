"""`chunav watch` and `chunav ingest`, with no keys, against stand-ins on loopback."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from chunav_store.alerts.health import report_lag
from chunav_store.database import Database
from tests.support.monitor import POISON, health, metric
from tests.support.platforms import JETSTREAM, Sockets, Web, commit, status, write_campaign
from tests.support.processes import dashboard_answers, free_port, patched, wait_until

NO_TOKEN = {"CHUNAV_MASTODON_TOKEN": ""}


@pytest.fixture
def jetstream(tmp_path):
    def talk(_, connection):
        yield commit(3)
        yield from (commit(n, f"Queue {n} is long #BiharElections", seconds=n) for n in (1, 2, 3))
        connection.recv()

    def timeline(request):
        is_first = request.path.endswith("/india") and list(request.query) == ["limit"]
        return [status(1, time=datetime.now(UTC))] if is_first else []

    with closing(Sockets(talk)) as sockets, closing(Web(timeline)) as web:
        write_campaign(
            tmp_path, bluesky={"url": sockets.url + JETSTREAM}, mastodon={"url": web.url}
        )
        yield sockets


def count(folder, rows):
    with closing(sqlite3.connect(folder / "chunav.db")) as connection:
        return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def test_watch_stores_posts_serves_the_dashboard_and_resumes(chunav, jetstream, tmp_path):
    for run in (1, 2):
        watch = chunav.start("watch", "--port", port := free_port(), env=NO_TOKEN)
        wait_until(lambda: watch.poll() is not None or dashboard_answers(port))  # noqa: B023
        wait_until(lambda: len(jetstream.requests) >= run)  # noqa: B023
        wait_until(lambda: count(tmp_path, "posts WHERE text != ''") == 3)
        watch.terminate()
        assert watch.wait(30) == 0 and "Traceback" not in watch.output()
    assert "stored 0" in watch.output() and "cursor" in jetstream.requests[-1].query


def test_ingest_sends_live_posts_through_kafka_to_a_worker(chunav, jetstream, kafka, tmp_path):
    env = NO_TOKEN | kafka.new_topic()
    patient = patched("from chunav_ingest.sources import web; web.SILENCE_SECONDS = 600")
    ingest = chunav.start("ingest", env=env, command=patient)
    wait_until(lambda: "Following bluesky, mastodon" in ingest.output())
    chunav.start("worker", env=env)
    wait_until(lambda: count(tmp_path, "posts WHERE text != ''") == 3)
    wait_until(lambda: count(tmp_path, "sources WHERE last_post IS NOT NULL") == 2)
    ingest.terminate()
    assert ingest.wait(30) == 0 and "sent 5" in ingest.output()


def test_watch_keeps_what_it_cannot_store_and_expects_no_worker(chunav, tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        report_lag(database, "of an earlier deployment", timedelta())
    write_campaign(tmp_path, folder={"settle_seconds": 1})
    (tmp_path / "inbox").mkdir()
    rows = "date,text\nsoon,Vote\n2024-04-19,poison\n2024-04-19,Go and vote\n"
    (tmp_path / "inbox/tips.csv").write_text(rows)
    ports = ("--port", port := free_port(), "--metrics-port", metrics := free_port())
    watch = chunav.start("watch", "--no-filter", *ports, command=patched(POISON))
    wait_until(lambda: watch.poll() is not None or dashboard_answers(port))
    wait_until(lambda: metric(metrics, 'chunav_source_delivered_total{source="folder"}') == 2)
    assert metric(metrics, 'chunav_source_rejected_total{source="folder"}') == 1
    assert metric(metrics, 'chunav_source_up{source="folder"}') == 1
    assert health(metrics) == (200, "ok") and count(tmp_path, "workers") == 0
    assert "--metrics-port" in chunav.fails("worker", "--metrics-port", metrics)
    watch.terminate()
    assert watch.wait(30) == 0
    assert "read 3, stored 1, duplicate 0, filtered 0, rejected 2" in watch.output()

    [crashed] = tmp_path.glob("rejected/crashed-*")
    chunav.start("watch", "--no-filter", *ports)
    wait_until(lambda: not crashed.exists())
    assert "duplicate 2" in chunav("run", "--no-filter", "inbox/tips.csv").stderr


def test_a_sign_in_to_watch_lasts_as_long_as_it_was_told(chunav, tmp_path):
    write_campaign(tmp_path, folder={})
    password = chunav("user", "add", "asha", "--generate").stdout.strip()
    hours = {"CHUNAV_SIGN_IN_HOURS": "2"}
    watch = chunav.start("watch", "--accounts", "--port", port := free_port(), env=hours)
    wait_until(lambda: watch.poll() is not None or dashboard_answers(port))
    form = {"name": "asha", "password": password}
    answer = httpx.post(f"http://127.0.0.1:{port}/sign-in", data=form, trust_env=False)
    assert "Max-Age=7200;" in answer.headers["set-cookie"]
