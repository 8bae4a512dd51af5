"""The commands of docker-compose.yml, on real Kafka, Postgres and Chromium.

Set END_TO_END_POSTS to a folder of files to run this on your own posts.
"""

import json
import os
import re
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import httpx
import sqlalchemy as sa
from playwright.sync_api import expect

from chunav.demo.election import invent_posts
from chunav_store.database import Database
from chunav_store.schema.posts import dropped, posts
from chunav_store.schema.sources import sources
from tests.support.browser import PASSWORD, metric, sign_in, visit
from tests.support.compose import services
from tests.support.platforms import write_campaign
from tests.support.posts import NOON, write_posts
from tests.support.processes import free_port, listening, wait_until


def contents(url):
    """All that must not depend on the runner. Topics depend on timing."""
    columns = [
        column
        for column in posts.c
        if column.name not in ("seq", "stored_at", "topic", "awaits_topic")
    ]
    with closing(Database(url)) as database:
        return [
            database.rows(sa.select(*columns).order_by(posts.c.key)),
            database.rows(dropped.select().order_by(dropped.c.key)),
        ]


def test_the_deployment_agrees_with_a_laptop_though_a_worker_is_killed(
    chunav, kafka, postgres, page, tmp_path
):
    folder = Path(os.environ.get("END_TO_END_POSTS") or tmp_path / "posts").resolve()
    if not folder.exists():
        folder.mkdir()
        write_posts(folder / "invented.csv", invent_posts(NOON, NOON + timedelta(days=2)))
    inbox = {"path": str(folder), "settle_seconds": 0.1}
    write_campaign(tmp_path, "[topics]\nupdate_seconds = 5", folder=inbox)
    port, api_port, deployed = free_port(), free_port(), services()
    env = kafka.new_topic() | {
        "CHUNAV_DB": postgres.new_database(),
        "CHUNAV_CAMPAIGN": "campaign.toml",
        "CHUNAV_MODEL": "light",
    }
    topic, database = env["CHUNAV_KAFKA_TOPIC"], Database(env["CHUNAV_DB"])
    # On loopback, and with the accounts that 0.0.0.0 implies.
    here = {"0.0.0.0": ["127.0.0.1", "--accounts"], "8501": [port], "8000": [api_port]}

    def start(name, *options):
        command = [new for word in deployed[name]["command"] for new in here.get(word, [word])]
        local = {k: env[k] for k in deployed[name]["environment"] if k in env}
        return chunav.start(*command, *options, env=local | {"CHUNAV_KAFKA_TOPIC": topic})

    def is_healthy(name, own_port):
        *_, code, url = deployed[name]["healthcheck"]["test"]
        url = re.sub(r":\d+/", f":{own_port}/", url)
        return chunav.start(code, url, command=[sys.executable, "-c"]).wait(60) == 0

    def count(*where):
        return database.rows(sa.select(sa.func.count()).select_from(posts).where(*where))[0][0]

    assert start("migrate").wait(120) == 0
    worker_port, ingestor_port = free_port(), free_port()
    victim, survivor = start("worker"), start("worker", "--metrics-port", worker_port)
    wait_until(lambda: kafka.workers(topic) == 2)
    ingestor = start("ingestor", "--metrics-port", ingestor_port)
    wait_until(lambda: count() >= 1000)
    victim.kill()
    at_the_kill = count()
    start("worker")
    wait_until(
        lambda: (
            len(database.rows(sa.select(sources.c.cursor))[0][0] or ())
            == len(list(folder.iterdir()))
        )
    )
    assert is_healthy("worker", worker_port) and is_healthy("ingestor", ingestor_port)
    ingestor.terminate()
    assert ingestor.wait(30) == 0
    wait_until(lambda: kafka.lag(topic) == 0, 600)
    assert at_the_kill < count() and survivor.poll() is None

    chunav("run", folder, "--db", "sqlite:///laptop.db")
    assert contents(env["CHUNAV_DB"]) == contents(f"sqlite:///{tmp_path}/laptop.db")
    query = ("query", "--by", "hour,state,language,target", "--format", "csv")
    expected = chunav(*query, "--db", "sqlite:///laptop.db").stdout
    assert chunav(*query, env=env).stdout == expected

    chunav("ingest", folder, env=env)
    wait_until(lambda: kafka.lag(topic) == 0, 600)
    wait_until(lambda: count(posts.c.awaits_topic) == 0)
    assert chunav(*query, env=env).stdout == expected
    assert count(posts.c.topic.is_not(None)) > 0.8 * count()

    start("dashboard")
    start("api")
    chunav("user", "add", "asha", "--role", "admin", stdin=PASSWORD, env=env)
    elsewhere = visit(page, port)
    sign_in(page, "asha")
    expect(metric(page, "Posts")).to_have_text(f"{count():,}")
    expect(metric(page, "Flagged posts")).to_have_text(f"{count(posts.c.hate):,}")
    expect(page.get_by_test_id("stPlotlyChart").first).to_be_visible()
    assert elsewhere == []

    token = chunav("token", "add", "desk", env=env).stdout.strip()
    wait_until(lambda: listening(api_port))
    with httpx.Client(base_url=f"http://127.0.0.1:{api_port}", trust_env=False, timeout=60) as api:
        assert api.get("/v1/query").status_code == 401
        answer = api.get("/v1/query?by=state", headers={"authorization": f"Bearer {token}"})
    printed = chunav("query", "--by", "state", "--format", "jsonl", env=env).stdout
    assert answer.json()["rows"] == list(map(json.loads, printed.splitlines()))
    assert is_healthy("dashboard", port) and is_healthy("api", api_port)
    database.close()
