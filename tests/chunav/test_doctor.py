import json
import os
import socket
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from chunav.doctor.checks import Check, run_checks
from chunav.doctor.plan import examine
from chunav.doctor.services import check_database
from chunav_store.database import Database
from chunav_store.sources import Health, save_source, set_active
from tests.support.platforms import JETSTREAM, Sockets, Web, commit, write_campaign
from tests.support.processes import free_port
from tests.support.receiver import Receiver

SECRET = "made-up-for-this-test"
HOOK = """
[[alerts.channels]]
name = "desk"
type = "webhook"
url_env = "HOOK"
secret_env = "HOOK_SECRET"
"""


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Runs in a folder whose campaign reaches nothing but the given stand-ins."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # the doctor sets it, and this undoes that
    for name in [name for name in os.environ if name.startswith("CHUNAV_")]:
        monkeypatch.delenv(name)

    def run(more="", *, db="sqlite:///chunav.db", model=None, send=False, **sources):
        write_campaign(tmp_path, more, **sources)
        return {found.part: found for found in examine(db, None, model, None, send, 120)}

    return run


@pytest.fixture
def platforms(stack, monkeypatch):
    for name in ("X_TOKEN", "YOUTUBE_KEY", "MASTODON_TOKEN"):
        monkeypatch.setenv(f"CHUNAV_{name}", SECRET)
    web = stack.enter_context(closing(Web(lambda request: [])))
    stream = stack.enter_context(closing(Sockets(lambda *_: [commit(1, "Vote early")])))
    sources = {name: {"url": web.url} for name in ("mastodon", "x", "youtube")}
    return web, sources | {"bluesky": {"url": stream.url + JETSTREAM}, "folder": {}}


def having(findings, status):
    return {part for part, finding in findings.items() if finding.status == status}


def test_a_sound_set_up_passes_and_nothing_is_made_or_paid_for(doctor, platforms, tmp_path):
    web, sources = platforms
    found = doctor(**sources)
    assert having(found, "ok") >= {"campaign", "model", *(f"source {name}" for name in sources)}
    assert having(found, "not in use") == {"broker", "gpu", "source telegram", "channels"}
    assert "has no tables yet" in found["database"].detail and not having(found, "broken")
    assert [path.name for path in tmp_path.iterdir()] == ["campaign.toml"]
    assert {(request.method, request.path) for request in web.requests} == {
        ("GET", "/api/v1/timelines/tag/india"),
        ("GET", "/2/tweets/search/stream/rules"),
        ("GET", "/i18nRegions"),
    }


def test_each_fault_is_told_with_its_mend_and_no_secret(doctor, platforms, tmp_path, monkeypatch):
    web, sources = platforms
    web.answer = lambda asked: (429 if "tag" in asked.path else 401, {"detail": SECRET}, {})
    closed = f"127.0.0.1:{free_port()}"
    sources["bluesky"] = {"url": f"ws://{closed}{JETSTREAM}"}
    sources["telegram"] = {"server": closed, "channels": ["@ward_news"]}
    (tmp_path / "inbox").write_text("not a folder")
    monkeypatch.setenv("CHUNAV_KAFKA_SERVERS", "no-port")
    monkeypatch.setenv("HOOK", f"ftp://{SECRET}")
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    found = doctor(HOOK, db=f"postgresql://me:{SECRET}@{closed}/db", model="heavy", **sources)
    assert having(found, "warning") == {"source mastodon"}
    assert having(found, "broken") == found.keys() - {"campaign", "source mastodon"}
    assert all(found[part].mend for part in having(found, "broken"))
    assert "CHUNAV_X_TOKEN" in found["source x"].mend
    assert "CHUNAV_TELEGRAM_SESSION" in found["source telegram"].detail
    assert SECRET not in repr(found) and "it raised" not in repr(found)


def test_an_alert_is_sent_only_when_asked_for(doctor, stack, monkeypatch):
    receiver = stack.enter_context(closing(Receiver()))
    monkeypatch.setenv("HOOK", receiver.url)
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    assert doctor(HOOK)["channel desk"].status == "ok" and not receiver.requests
    assert doctor(HOOK, send=True)["channel desk"].status == "ok" and len(receiver.requests) == 1
    receiver.status = 500
    assert doctor(HOOK, send=True)["channel desk"].status == "broken"


def test_the_schema_is_told_and_never_migrated(database_url):
    def told():
        return [(found.status, found.detail) for found in check_database(database_url)]

    assert "no tables" in told()[0][1] and "no tables" in told()[0][1]
    with closing(Database(database_url)) as database:
        set_active(database, ["x"])
        save_source(database, "x", Health(error="X closed the stream"))
        assert told()[0][0] == "ok"
        assert told()[-1] == ("warning", "x last reported: X closed the stream")
        for revision, status in (("0001", "warning"), ("9999", "broken")):
            setting = f"UPDATE chunav_version SET version_num = '{revision}' RETURNING 1"
            database.rows(sa.text(setting))
            assert told()[0][0] == told()[0][0] == status


def test_a_postgres_user_who_may_only_read_is_told_so(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as database, database.transaction() as connection:
        connection.exec_driver_sql("CREATE ROLE onlooker LOGIN IN ROLE pg_read_all_data")
    found, _ = check_database(url.replace("chunav@", "onlooker@"))
    assert found.status == "broken" and "cannot be written to" in found.detail


def test_a_full_disk_and_a_damaged_file_are_broken(doctor, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=10**6))
    assert having(doctor(), "broken") == {"disk"}
    (tmp_path / "chunav.db").write_text("id,text\n" * 100)
    assert "file is not a database" in doctor()["database"].detail


def test_an_odd_failure_does_not_quote_its_message():
    [found] = run_checks([Check("part", lambda: [{}[SECRET]], "mend", 120)])
    assert found == ("part", "broken", "it raised KeyError", "mend")


def test_the_command_outlasts_silent_services_and_a_bad_campaign(chunav, tmp_path):
    write_campaign(tmp_path)
    assert "not in use  broker" in chunav("doctor", "--timeout", 120).stdout
    with (tmp_path / "campaign.toml").open("a") as campaign:
        campaign.write("unknown = 1\n")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        services = ("--db", f"postgresql://me@{address}/db", "--broker", address)
        done = chunav("doctor", *services, "--timeout", 1, "--format", "jsonl", check=False)
    rows = {row["part"]: row for row in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, done.stderr) == (1, "broken 3, warnings 0\n")
    assert rows["database"]["detail"] == rows["broker"]["detail"] == "no answer in 1 s"
    assert rows["sources"]["status"] == "not checked"
