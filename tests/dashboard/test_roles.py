"""Every page and download, for every role, in Chromium."""

import io
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from chunav_core.roles import ROLES
from chunav_dashboard.gate.forms import COOKIE
from chunav_dashboard.navigation import PAGES
from chunav_store.access.accounts import add_user
from chunav_store.access.sign_ins import sign_in as admit
from chunav_store.alerts.incidents import Alarm, get_incident
from chunav_store.alerts.ledger import ledger
from chunav_store.database import Database
from chunav_store.topics import SavedModel, save_model
from tests.support.browser import PASSWORD, sign_in, visit
from tests.support.posts import NOON, judged, write_batch
from tests.support.processes import Shell, free_port

HIDDEN = b"whistleblower"  # in every handle, mention and link
CLOSED = {"viewer": {"review", "accounts"}, "reviewer": {"accounts"}, "admin": set()}
ACTIONS = {"posts": "File ticked posts as evidence", "topics": "Save the name"}
HOUR = timedelta(hours=1)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder, port, name = tmp_path_factory.mktemp("roles"), free_port(), HIDDEN.decode()
    with (
        closing(Database(f"sqlite:///{folder}/chunav.db")) as database,
        closing(Shell(folder)) as shell,
    ):
        save_model(database, SavedModel(1, 0, b""), {1: ["queues"]})
        about = {"hate": True, "state": "IN-UP", "topic": 1, "url": f"https://x.example/{name}"}
        text = f"@{name} long queues at the booth in our village today"
        write_batch(database, [judged(n, author=f"{name}{n}", text=text, **about) for n in (1, 2)])
        write_batch(database, [judged(3, author=name, text="one for a second reviewer", **about)])
        with ledger(database, "spike", NOON) as book:
            incident = book.open(None)
            times = {"since": NOON, "latest": NOON + HOUR, "seen_at": NOON}
            incident.alarms = [Alarm(key="state:IN-UP", title="A spike", posts=2, **times)]
            book.save(incident, ())
        onlookers = []
        for role in ROLES:
            add_user(database, role, role, PASSWORD)
            add_user(database, f"other-{role}", role, PASSWORD)
            secret = admit(database, f"other-{role}", PASSWORD, "", datetime.now(UTC), HOUR)
            onlookers.append({COOKIE: secret})
        shell.start("dashboard", "--port", port, "--accounts")
        yield SimpleNamespace(port=port, database=database, onlookers=onlookers)


def listen(page):
    """A list that collects all that the server sends to the page, shown or not."""
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    return frames


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def drawn(page, heading):
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    settle(page)
    assert page.get_by_test_id("stException").count() == 0, heading


def menu(page, name):
    return page.get_by_role("link", name=name.capitalize(), exact=True)


def open_page(page, name):
    menu(page, name).click()
    drawn(page, name.capitalize())


def has_finished(frame):
    return ForwardMsg.FromString(frame).HasField("script_finished")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def download(page, desk, name):
    """The file behind a button, having checked that its address serves nobody else."""
    expect(button(page, name)).to_be_visible()
    settle(page)  # each run gives the button a new file
    with page.expect_download(timeout=60_000) as started:
        button(page, name).click()

    def fetch(cookies):
        return httpx.get(started.value.url, cookies=cookies, trust_env=False).status_code

    assert fetch({}) == 401
    assert [fetch(cookies) for cookies in desk.onlookers] == [403] * len(ROLES)
    contents = started.value.path().read_bytes()
    if not zipfile.is_zipfile(io.BytesIO(contents)):
        return contents
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("role", ROLES)
def test_each_page_shows_a_role_only_what_it_may_see_and_do(desk, page, role):
    frames, reviews = listen(page), role != "viewer"
    visit(page, desk.port, "incidents?id=1")
    sign_in(page, role)
    drawn(page, "A spike")
    expect(button(page, "File evidence")).to_have_count(int(reviews))
    open_page(page, "posts")
    assert HIDDEN not in b"".join(frames)
    expect(page.get_by_text("Show handles")).to_have_count(int(reviews))
    if reviews:
        page.get_by_text("Show handles").click()
        expect(page.get_by_text(HIDDEN.decode()).first).to_be_visible()
    for name in PAGES:
        if name in CLOSED[role]:
            expect(menu(page, name)).to_have_count(0)
            page.goto(f"http://127.0.0.1:{desk.port}/{name}")
            expect(page.get_by_text("This needs the role")).to_be_visible()
            expect(page.get_by_role("heading")).to_have_count(0)
        else:
            open_page(page, name)
        if name in ACTIONS:
            expect(button(page, ACTIONS[name]), name).to_have_count(int(reviews))
    sent = b"".join(frames)
    assert b"long queues" in sent and (HIDDEN in sent) == reviews
    assert (b"Silence" in sent) == reviews


def test_a_viewers_downloads_name_nobody(desk, page):
    visit(page, desk.port, "reports")
    sign_in(page, "viewer")
    assert HIDDEN not in download(page, desk, "Download the brief")
    open_page(page, "posts")
    page.get_by_test_id("stPopoverButton").filter(has_text="Export").click()
    exported = download(page, desk, "Download the posts")
    assert b"long queues" in exported and HIDDEN not in exported
    expect(page.get_by_text("With handles and links")).to_have_count(0)


@pytest.mark.parametrize("role", ["reviewer", "admin"])
def test_downloads_with_handles_serve_only_whoever_asked(desk, page, role):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    visit(page, desk.port, "incidents?id=1")
    sign_in(page, role)
    button(page, "File evidence").click()
    assert HIDDEN in download(page, desk, "Download the bundle")
    page.keyboard.press("Escape")

    open_page(page, "posts")
    page.get_by_test_id("stPopoverButton").filter(has_text="Export").click()
    assert HIDDEN not in download(page, desk, "Download the posts")
    with sockets[-1].expect_event("framereceived", has_finished):
        page.get_by_text("With handles and links").click()
    assert HIDDEN in download(page, desk, "Download the posts")

    page.keyboard.press("Escape")
    open_page(page, "review")
    page.get_by_text("Show posts, which may be abusive").click()
    button(page, "File as evidence").click()
    assert HIDDEN in download(page, desk, "Download the bundle")
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="Trail").click()
    download(page, desk, "Download labels for training")


def test_an_action_is_recorded_under_the_name_that_signed_in(desk, page):
    visit(page, desk.port, "incidents?id=1")
    sign_in(page, "reviewer")
    button(page, "Acknowledge").click()
    expect(page.get_by_text("Acknowledged by reviewer")).to_be_visible()
    assert get_incident(desk.database, 1).acknowledged_by == "reviewer"
