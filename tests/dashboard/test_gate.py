"""A real server with accounts, on loopback, asked over HTTP and its websocket."""

import signal
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from chunav_core.roles import Visitor
from chunav_dashboard.gate.door import Door
from chunav_dashboard.gate.downloads import Downloads
from chunav_dashboard.gate.forms import COOKIE
from chunav_store.access import accounts, attempts, sign_ins
from chunav_store.database import Database, DatabaseUnavailable
from tests.support.browser import PASSWORD
from tests.support.processes import Shell, dashboard_answers, free_port, wait_until

PUBLIC = ["/_stcore/health", "/_stcore/host-config", "/favicon.png", "/sign-in"]
PRIVATE = [
    "/",
    "/incidents?id=3",
    "/media/0123.csv",
    "/media/x/_stcore/health",
    "/component/x/index.html",
    "/_stcore/metrics",
    "/_stcore/bidi-components/x/y.js",
    "/_stcore/agent/openapi.json",
    "/auth/login",
]
RERUN = BackMsg(rerun_script={"page_name": "accounts"}).SerializeToString()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("gate"), free_port()
    (folder / "campaign.toml").write_text('[alerts]\ndashboard_url = "https://alerts.example"')
    with closing(Shell(folder)) as shell:
        shell.start("dashboard", "--port", port, "--allow-host", "watch.example")
        wait_until(lambda: dashboard_answers(port))
        with closing(Database(f"sqlite:///{folder}/chunav.db")) as database:
            yield SimpleNamespace(port=port, database=database)


@pytest.fixture
def web(server):
    with httpx.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False) as client:
        yield client


@pytest.fixture
def form(server):
    """What a new viewer types to sign in."""
    name = f"दर्शक{len(accounts.all_users(server.database))}-{datetime.now(UTC):%f}"
    accounts.add_user(server.database, name, "viewer", PASSWORD)
    return {"name": name, "password": PASSWORD}


def stream(port, secret=None, **headers):
    headers |= {"cookie": f"{COOKIE}={secret}"} if secret else {}
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    return connect(url, additional_headers=headers, subprotocols=["streamlit"], proxy=None)


def draw(socket):
    """Asks for the accounts page. Returns all that came back, or "reload"."""
    socket.send(RERUN)
    received = []
    while not received or not received[-1].HasField("script_finished"):
        received.append(ForwardMsg.FromString(socket.recv(120)))
        if received[-1].HasField("auth_redirect"):
            return "reload"
    return "".join(map(str, received))


def test_a_stranger_gets_only_the_sign_in_page_and_streamlits_own_files(web):
    web.cookies[COOKIE] = "made-up"
    assert [web.get(path).status_code for path in PUBLIC] == [200] * len(PUBLIC)
    assert [web.get(path).status_code for path in PRIVATE] == [401] * len(PRIVATE)
    assert web.put("/_stcore/upload_file/a/b").status_code == 405
    assert web.post("/_stcore/agent/interact", json={}).status_code == 405


def test_every_route_checks_the_host(web, form):
    web.post("/sign-in", data=form)
    for path in (*PUBLIC, *PRIVATE, "/static/x.js", "/password", "/sign-out"):
        assert web.get(path, headers={"host": "stranger.example"}).status_code == 400
    for name in ("watch.example", "alerts.example"):
        assert web.get("/_stcore/health", headers={"host": name}).status_code == 200


def test_a_deep_link_survives_a_mistake_and_the_sign_in(web, form):
    link = "/incidents?id=3&search=a%26b%20%E0%A4%B5"
    door = web.get(link, headers={"accept": "text/html"}).headers["location"]
    wrong = web.post(door, data={"name": '"><script>', "password": "x"})
    assert wrong.status_code == 400 and "<script>" not in wrong.text
    admitted = web.post(door, data=form)
    assert admitted.headers["location"] == link
    cookie = admitted.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    assert web.get(link).status_code == 200
    for elsewhere in ("//stranger.example", "/\\stranger.example", "https://x.example", "/\t/x"):
        assert web.get("/sign-in", params={"next": elsewhere}).headers["location"] == "/"


def test_the_cookie_is_secure_behind_a_proxy_with_tls(web, form):
    proxied = {"host": "watch.example", "origin": "https://watch.example"}
    assert "Secure" in web.post("/sign-in", data=form, headers=proxied).headers["set-cookie"]


def test_another_site_cannot_act_for_a_visitor(server, web, form):
    web.post("/sign-in", data=form)
    for origin in ("https://stranger.example", "http://127.0.0.1:1", "null"):
        for path in ("/sign-in", "/sign-out", "/password"):
            assert web.post(path, data=form, headers={"origin": origin}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        stream(server.port, web.cookies[COOKIE], origin="http://127.0.0.1:1")
    web.get("/sign-out")
    assert (
        "frame-ancestors 'none'"
        in web.get("/").raise_for_status().headers["content-security-policy"]
    )


def test_a_copied_cookie_dies_with_the_sign_out(web, form):
    copy = {"cookie": f"{COOKIE}={web.post('/sign-in', data=form).cookies[COOKIE]}"}
    assert web.get("/", headers=copy).status_code == 200
    web.post("/sign-out")
    assert web.get("/", headers=copy).status_code == 401


def test_changing_a_password_needs_the_old_one_and_signs_other_devices_out(web, form):
    other = {"cookie": f"{COOKIE}={web.post('/sign-in', data=form).cookies[COOKIE]}"}
    change = {"password": PASSWORD, "new": "quite another one", "again": "quite another one"}
    assert "is wrong" in web.post("/password", data=change | {"password": "guess"}).text
    assert "differ" in web.post("/password", data=change | {"again": "x"}).text
    assert "12 to 256" in web.post("/password", data=change | {"new": "x", "again": "x"}).text
    assert web.post("/password", data=change).status_code == 303
    assert (web.get("/").status_code, web.get("/", headers=other).status_code) == (200, 401)
    assert web.post("/sign-in", data=form).status_code == 400


def test_guesses_and_large_forms_are_refused(web, form):
    guess = form | {"password": "a guess"}
    for _ in range(attempts.MOST_FOR_A_PAIR):
        assert web.post("/sign-in", data=guess).status_code == 400
    refused = web.post("/sign-in", data=form)
    assert refused.status_code == 429 and "wait 15 minutes" in refused.text
    assert web.post("/sign-in", data={"name": "x" * 20_000}).status_code == 413


def test_the_websocket_draws_nothing_for_a_stranger_or_an_expired_sign_in(server, form):
    then, hour = datetime.now(UTC) - timedelta(hours=2), timedelta(hours=1)
    expired = sign_ins.sign_in(server.database, form["name"], PASSWORD, "", then, hour)
    for secret in (None, expired):
        with stream(server.port, secret, **{"x-chunav-role": "admin"}) as socket:
            assert [ForwardMsg.FromString(m).WhichOneof("type") for m in socket] == [
                "auth_redirect"
            ]


def test_an_open_page_follows_the_account(server, web, form):
    secret = web.post("/sign-in", data=form).cookies[COOKIE]
    with stream(server.port, secret, **{"x-chunav-role": "admin"}) as socket:
        assert "Add user" not in draw(socket)
        accounts.set_role(server.database, form["name"], "admin")
        assert draw(socket) == "reload"
    with stream(server.port, secret) as socket:
        assert "Add user" in draw(socket)
        accounts.remove_user(server.database, form["name"])
        assert draw(socket) == "reload"


def test_an_outage_lets_nobody_in_and_does_not_name_the_database(tmp_path, monkeypatch):
    def down():
        raise DatabaseUnavailable("cannot use the database at its-own-name")

    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        monkeypatch.setattr(database, "transaction", down)
        web = TestClient(Door(PlainTextResponse("a page"), database, timedelta(hours=1)))
        for answer in (web.post("/sign-in"), web.get("/", headers={"cookie": f"{COOKIE}=x"})):
            assert answer.status_code == 503 and "its-own-name" not in answer.text


def test_a_page_that_repeats_an_address_as_text_does_not_offer_that_file():
    reviewer, viewer, path = Visitor("r", "reviewer"), Visitor("v", "viewer"), "/media/0123.csv"
    downloads = Downloads()
    for visitor, element in (
        (reviewer, {"download_button": {"url": path}}),
        (viewer, {"text": {"body": path}}),
    ):
        downloads.note(visitor, ForwardMsg(delta={"new_element": element}).SerializeToString())
    assert downloads.allows(reviewer, path)
    assert not downloads.allows(viewer, path)
    assert not downloads.allows(reviewer._replace(role="viewer"), path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_without_accounts_it_serves_this_machine_alone_and_stops_cleanly(chunav, stop):
    port = free_port()
    process = chunav.start("dashboard", "--port", port)
    wait_until(lambda: dashboard_answers(port))
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as web:
        assert web.get("/").status_code == 200
        assert web.get("/", headers={"host": "stranger.example"}).status_code == 400
        proxied = web.get("/", headers={"x-forwarded-for": "192.0.2.7"})
        assert proxied.status_code == 403 and "--allow-host" in proxied.text
    with pytest.raises(InvalidStatus, match="403"):  # through a proxy that adds no header
        stream(port, origin="http://localhost:1")
    with stream(port):
        process.send_signal(stop)
        assert process.wait(60) == 0
    assert "Traceback" not in process.output()
