import io
import json
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import httpx
import openpyxl
import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from chunav.answers import Filters
from chunav.http_api import limits, parameters, shapes
from chunav.http_api.app import create_app
from chunav.http_api.callers import Service
from chunav.http_api.routes import router
from chunav_core.campaign import load_campaign
from chunav_store.alerts.incidents import Alarm
from chunav_store.alerts.ledger import ledger
from chunav_store.database import Database, DatabaseUnavailable
from chunav_store.questions.selection import Selection
from chunav_store.review.sampling import draw_audit
from chunav_store.sources import set_active
from chunav_store.topics import SavedModel, save_model
from tests.support.browser import keep_at_home
from tests.support.posts import NOON, judged, write_batch
from tests.support.processes import Shell, free_port, listening, wait_until

ROUTES = [route.path for route in router.routes]
WITH_TEXT = ["/v1/posts", "/v1/messages", "/v1/export"]


def fill(database):
    save_model(database, SavedModel(1, 0, b""), {1: ["queues"]})
    batch = [
        judged(
            n,
            hate=[True, False, False, None][n % 4],
            state=["IN-UP", "IN-TN", None][n % 3],
            actors=("bjp",) if n % 5 == 0 else (),
            topic=1,
            minutes=17 * n,
            author=f"secret_author{n}",
            url=f"https://platform.example/secret_link/{n}",
            text=f"@secret_friend लंबी कतारें at the booth, {['early', 'late'][n % 2]} today",
        )
        for n in range(60)
    ]
    write_batch(database, batch)


@pytest.fixture
def local(database):
    """The application in this process, on either database, needing no token."""
    fill(database)
    with TestClient(create_app(Service(database, load_campaign(), tokens=False))) as client:
        yield client


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """`chunav api`, needing tokens."""
    folder, port = tmp_path_factory.mktemp("api"), free_port()
    with closing(Database(f"sqlite:///{folder}/chunav.db")) as database:
        fill(database)
    with (
        closing(Shell(folder)) as shell,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as web,
    ):
        process = shell.start("api", "--port", port, "--accounts")
        viewer, reviewer = (token(shell, role, "--role", role) for role in ("viewer", "reviewer"))
        wait_until(lambda: listening(port))
        yield SimpleNamespace(chunav=shell, web=web, port=port, viewer=viewer, reviewer=reviewer)
        process.terminate()
        assert process.wait(30) == 0


def token(chunav, *arguments):
    return {"authorization": f"Bearer {chunav('token', 'add', *arguments).stdout.strip()}"}


@pytest.mark.parametrize("path", ROUTES)
def test_every_route_needs_a_token_and_our_name_and_only_reads(server, path):
    web, viewer = server.web, server.viewer
    assert web.get(path).status_code == 401
    assert web.get(path, headers={"authorization": "Bearer chunav_made_up"}).status_code == 401
    assert web.get(path, headers=viewer).status_code == 200
    assert web.get(path, headers=viewer | {"host": "stranger.example"}).status_code == 400
    assert web.post(path, headers=server.reviewer).status_code == 405


@pytest.mark.parametrize("path", WITH_TEXT)
def test_handles_and_links_are_only_for_reviewers_who_ask(server, path):
    web, asking = server.web, {"identities": "true"}
    for caller in (server.viewer, server.reviewer):
        answer = web.get(path, headers=caller).text
        assert "कतारें" in answer and "secret" not in answer
    assert web.get(path, params=asking, headers=server.viewer).status_code == 403
    assert "secret_friend" in web.get(path, params=asking, headers=server.reviewer).text


def test_a_removed_token_stops_at_once(server):
    desk = token(server.chunav, "desk", "--days", 1)
    assert server.web.get("/v1/query", headers=desk).status_code == 200
    listed = server.chunav("token", "list").stdout
    assert "desk" in listed and "chunav_" not in listed
    server.chunav("token", "remove", "desk")
    assert server.web.get("/v1/query", headers=desk).status_code == 401


@pytest.mark.parametrize(
    ("path", "asked", "command"),
    [
        ("query", "by=state,hour&copies=1", "--by state,hour --copies"),
        (
            "query",
            "by=day&by=target&actor=BJP&state=Uttar+Pradesh&since=2024-04-19T13:00",
            "--by day,target --actor BJP --state IN-UP --since 2024-04-19T13:00",
        ),
        ("posts", "search=early&flagged=true&limit=7", "--search early --flagged --posts 7"),
        ("messages", "", "--messages 20"),
    ],
)
def test_it_gives_the_rows_of_the_command(server, path, asked, command):
    printed = server.chunav("query", *command.split(), "--format", "jsonl").stdout.splitlines()
    answer = server.web.get(f"/v1/{path}?{asked}", headers=server.viewer)
    assert printed and answer.json()["rows"] == list(map(json.loads, printed))


def test_it_has_every_filter_of_the_command():
    assert set(parameters.Filters.model_fields) == set(Filters.__annotations__)


def test_the_docs_work_with_nothing_from_the_internet(server, page):
    elsewhere = keep_at_home(page, server.port)
    page.goto(f"http://127.0.0.1:{server.port}/")
    for path in ROUTES:
        expect(page.get_by_text(path, exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Authorize")).to_be_visible()
    assert elsewhere == []


def test_answers_have_the_documented_shapes(local, database):
    draw_audit(database, Selection(), 100, "asha")
    set_active(database, ["bluesky"])
    with ledger(database, "spike", NOON) as book:
        incident = book.open(None)
        incident.alarms = [Alarm(key="state:IN-UP", title="Spike", since=NOON, latest=NOON)]
        book.save(incident, ())
    for path, shape in [
        ("query?by=day,state,topic,actor&copies=true", shapes.RATES),
        ("posts?identities=true&grouped=true", shapes.POSTS),
        ("messages", shapes.MESSAGES),
        ("topics", shapes.TOPICS),
        ("incidents", shapes.INCIDENTS),
        ("sources", shapes.SOURCES),
        ("corrected-rates", shapes.CORRECTED_RATES),
    ]:
        assert shape.model_validate(local.get(f"/v1/{path}").json(), extra="forbid").rows


def test_pages_and_exports_hold_every_post_once(local):
    pages = [local.get(f"/v1/posts?limit=25&offset={n}").json()["rows"] for n in (0, 25, 50)]
    exported = list(map(json.loads, local.get("/v1/export?format=jsonl").text.splitlines()))
    assert [row for page in pages for row in page] == exported and len(exported) == 60
    book = openpyxl.load_workbook(io.BytesIO(local.get("/v1/export?format=xlsx").content))
    assert book.active.max_row == 61


def test_a_time_from_an_answer_can_be_pasted_into_a_url(local):
    hours = local.get("/v1/query?by=hour").json()["rows"]
    assert hours[3]["hour"].endswith("+05:30")
    assert local.get(f"/v1/query?by=hour&since={hours[3]['hour']}").json()["rows"] == hours[3:]


def test_a_bad_request_is_refused_with_its_cause(local, monkeypatch):
    monkeypatch.setattr(limits, "MOST_GROUPS", 100)
    monkeypatch.setattr(limits, "MOST_EXPORTED", 59)
    for asked, cause in [
        ("query?stat=Punjab", "`stat`: no such parameter"),
        ("topics?state=Punjab", "`state`: no such parameter"),
        ("query?state=Narnia", "'Narnia' is not a state"),
        ("query?by=author", "not a grouping"),
        ("query?source=%00", "`source`"),
        ("query?by=5min,state", "could have 180 rows"),
        ("posts?limit=1001", "`limit`"),
        ("posts?offset=10001", "`offset`"),
        ("posts?search=@secret_friend", "cannot be searched"),
        ("export", "more than 59 posts"),
    ]:
        answer = local.get(f"/v1/{asked}")
        assert answer.status_code == 400 and cause in answer.json()["detail"], asked
    assert local.get("/v1/query", headers={"authorization": "chunav_x"}).status_code == 401


def test_an_outage_is_reported_without_naming_the_database(local, database, monkeypatch):
    def down():
        raise DatabaseUnavailable(f"cannot use the database at {database.name}")

    monkeypatch.setattr(database, "transaction", down)
    answer = local.get("/v1/query")
    assert answer.status_code == 503 and database.name not in answer.text


def test_each_caller_has_an_allowance_for_each_minute():
    now = timedelta(seconds=15)
    pace = limits.Pace(lambda: now.total_seconds())
    for _ in range(limits.REQUESTS_A_MINUTE):
        pace.count("desk")
    with pytest.raises(HTTPException) as refusal:
        pace.count("desk")
    assert (refusal.value.status_code, refusal.value.headers) == (429, {"retry-after": "45"})
    pace.count("another")
    now += timedelta(seconds=45)
    pace.count("desk")
