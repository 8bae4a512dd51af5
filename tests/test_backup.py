"""The commands of docs/operations.md, as they stand there."""

import re
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
import sqlalchemy as sa

from chunav.doctor.services import check_broker
from chunav_classifier import load_model
from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.offsets import rewind
from chunav_ingest.producer import Producer
from chunav_store.access import accounts, tokens
from chunav_store.access.credentials import password_matches
from chunav_store.database import Database
from chunav_store.questions.listing import count_posts, find_posts
from chunav_store.questions.selection import Selection
from chunav_store.schema import metadata
from chunav_store.schema.accounts import users
from chunav_store.sources import Health, load_source, save_source, set_active
from chunav_store.topics import model_newer_than
from chunav_stream.local import run_to_end
from chunav_stream.pipeline import Pipeline
from tests.support.posts import NOON, judged, post, write_batch
from tests.support.processes import ROOT, environment, program, wait_until
from tests.support.subjects import FARMS, JOBS, TRAINS, about

PASSWORD = "made up for this test"
TEXTS = [text for subject in (FARMS, JOBS, TRAINS) for text in about(subject, 100)]


class Server:
    """A database under the name that the docs use."""

    def __init__(self, kind, folder, request):
        self._folder, self._variables = folder, {}
        page = (ROOT / "docs/operations.md").read_text(encoding="utf-8")
        section = page.split(f"### {kind}\n")[1].split("###")[0]
        self._backup, self._restore = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
        if kind == "SQLite":
            program("sqlite3")
            self.url = f"sqlite:///{folder}/chunav.db"
            return
        port = request.getfixturevalue("postgres").port
        self.url = f"postgresql://chunav@127.0.0.1:{port}/chunav"
        self._variables = {"PGHOST": "127.0.0.1", "PGPORT": str(port)}
        with psycopg.connect(self.url, dbname="postgres", autocommit=True) as connection:
            for name in ("chunav", "chunav_before"):
                connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
            connection.execute("CREATE DATABASE chunav")

    def back_up(self):
        self._run(self._backup)

    def restore(self):
        self._run(self._restore)

    def _run(self, script):
        env = environment(self._variables)
        subprocess.run(["sh", "-ec", script], cwd=self._folder, env=env, check=True)


def everything(database):
    tables = {t.name: sorted(map(repr, database.rows(t.select()))) for t in metadata.sorted_tables}
    found = find_posts(database, Selection(search="whea"), identities=False, limit=5)
    return tables, found, database.rows(sa.text("SELECT sum(posts) FROM chunav_counts"))


@pytest.mark.parametrize("kind", ["SQLite", "Postgres"])
def test_a_restored_database_is_the_one_that_was_backed_up(kind, tmp_path, request):
    server, campaign, model = Server(kind, tmp_path, request), load_campaign(), load_model("light")
    arrivals = [post(n, f"{text} @asha", author=f"u{n}") for n, text in enumerate(TEXTS)]
    with closing(Database(server.url)) as database:
        list(run_to_end(Pipeline(database, campaign, model, keep_all=True), arrivals))
        accounts.add_user(database, "asha", "admin", PASSWORD)
        token = tokens.add_token(database, "desk", "viewer", NOON, timedelta(days=1))
        set_active(database, ["bluesky"])
        save_source(database, "bluesky", Health(), {"time_us": 1})
        before = everything(database)
        server.back_up()
        write_batch(database, [judged("later")])
        save_source(database, "bluesky", Health(), {"time_us": 2})
        accounts.remove_user(database, "asha")
    server.restore()
    with closing(Database(server.url)) as database:
        assert everything(database) == before
        assert len(before[1]) == 5 and model_newer_than(database, 0)
        assert password_matches(database.rows(users.select())[0].password_hash, PASSWORD)
        assert tokens.token_holder(database, token, NOON)
        assert load_source(database, "bluesky")[0] == {"time_us": 1}
        again = [*arrivals, post("new", FARMS, minutes=1)]
        list(run_to_end(Pipeline(database, campaign, model, keep_all=True), again))
        assert count_posts(database, Selection()) == 301
        assert find_posts(database, Selection(search="wheat"), identities=True, limit=1)[0].topic
        if kind == "SQLite":
            assert database.rows(sa.text("PRAGMA journal_mode")) == [("wal",)]


def test_no_post_is_lost_to_an_older_backup(chunav, kafka, tmp_path, request, monkeypatch):
    server = Server("Postgres", tmp_path, request)
    env = kafka.new_topic() | {"CHUNAV_DB": server.url, "CHUNAV_KAFKA_PARTITIONS": "2"}
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    settings = BrokerSettings.from_environment()

    def findings():
        return {finding.part: finding.status for finding in check_broker(None, server.url)}

    def send(numbers):
        with closing(Producer(settings)) as producer:
            producer.send_posts(map(post, numbers))
        wait_until(lambda: kafka.lag(settings.topic) == 0)

    assert findings() == findings() == {"broker": "warning"}
    with pytest.raises(ChunavError, match="no topic"):
        rewind(settings, None)
    worker = chunav.start("worker", env=env)
    send(range(250))
    server.back_up()
    send(range(250, 500))
    assert findings() == {"broker": "ok"}
    with pytest.raises(ChunavError, match="stop every worker"):
        rewind(settings, None)
    worker.terminate()
    worker.wait(60)
    wait_until(lambda: not kafka.workers(settings.topic))

    server.restore()
    assert findings() == {"broker": "ok", "offsets": "broken"}
    assert rewind(settings, datetime.now(UTC)) == 0
    assert "read 6 records" in chunav("rewind", env=env).stderr
    assert rewind(settings, NOON) == 0 and kafka.lag(settings.topic) == 6
    chunav.start("worker", env=env)
    send([])
    assert findings() == {"broker": "ok"}
    with closing(Database(server.url)) as database:
        assert count_posts(database, Selection()) == 500
