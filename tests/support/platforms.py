"""Stand-ins for the platforms, on loopback, and a campaign that can reach nothing else."""

import json
import threading
from contextlib import suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from chunav_core.campaign import load_campaign
from chunav_ingest.sources.feed import Feed, Stopped
from chunav_store.sources import Health
from tests.support.posts import NOON


def write_campaign(folder, more="", /, **sources):
    """Only the given sources are on, and each must say where its stand-in is."""
    text = more + "\n[batch]\nwait_seconds = 0.05\n"
    for name, settings in (dict.fromkeys(["bluesky", "mastodon", "folder"]) | sources).items():
        text += f"[sources.{name}]\nenabled = {json.dumps(settings is not None)}\n"
        if settings is not None:
            assert name == "folder" or "127.0.0.1:" in settings.get("url", settings.get("server"))
            text += "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    (folder / "campaign.toml").write_text(text, encoding="utf-8")
    return load_campaign(folder / "campaign.toml")


class FakeClock:
    """Sleeping moves the time at once."""

    def __init__(self):
        self.time, self.naps, self.most_naps = NOON, [], 1_000

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += timedelta(seconds=seconds)
        self.naps += [seconds] if seconds else []
        if len(self.naps) >= self.most_naps:
            raise Stopped


def new_feed(clock, cursor=None):
    """As after a restart: the cursor has been through JSON."""
    return Feed(clock, json.loads(json.dumps(cursor or {})), Health())


def _request(target, headers, method="GET", body=b""):
    parts = urlsplit(target)
    lists = parse_qs(parts.query)
    query = {key: values[0] if len(values) == 1 else values for key, values in lists.items()}
    return SimpleNamespace(method=method, path=parts.path, query=query, headers=headers, body=body)


class Web:
    """`answer(request)` gives a body, or (status, body, headers). A generator is sent in chunks."""

    def __init__(self, answer):
        self.answer, self.requests = answer, []
        web = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def handle_any(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                web.requests.append(_request(self.path, self.headers, self.command, body))
                reply = web.answer(web.requests[-1])
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                if isinstance(body, dict | list):
                    body = json.dumps(body).encode()
                self.send_response(status)
                always = {"Transfer-Encoding": "chunked", "Connection": "close"}
                for name, value in (headers | always).items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(OSError):
                    for chunk in filter(None, [body] if isinstance(body, bytes) else body):
                        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
                    self.wfile.write(b"0\r\n\r\n")

            do_GET = do_POST = do_PUT = handle_any

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Sockets:
    """`talk(request, connection)` yields frames; the connection then closes."""

    def __init__(self, talk):
        self.requests = []

        def handle(connection):
            self.requests.append(_request(connection.request.path, connection.request.headers))
            with suppress(ConnectionClosed):
                for frame in talk(self.requests[-1], connection):
                    connection.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))

        self._server = serve(handle, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()


JETSTREAM = "/xrpc/network.bsky.jetstream.subscribeEvents"


def commit(key, record=None, *, seconds=0, did="did:plc:asha", kind="post", operation=None):
    """A frame of Jetstream's version 2. With no record, a deletion."""
    payload = {
        "$type": "network.bsky.jetstream.subscribeEvents#commit",
        "seq": 1,
        "did": did,
        "time": (NOON + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z"),
        "operation": operation or ("create" if record else "delete"),
        "collection": f"app.bsky.feed.{kind}",
        "rkey": str(key),
    }
    record = {"text": record} if isinstance(record, str) else record
    return {"$type": "message", "payload": payload | ({"record": record} if record else {})}


def as_version_1(frame):
    payload = frame["payload"]
    time_us = round(datetime.fromisoformat(payload["time"]).timestamp() * 1e6)
    return {"did": payload["did"], "time_us": time_us, "kind": "commit", "commit": payload}


def status(id, content="<p>Queues in Patna #BiharElections</p>", time=NOON, **fields):
    """A Mastodon post."""
    return {
        "id": str(id),
        "uri": f"https://toots.example/{id}",
        "created_at": time.isoformat(),
        "content": content,
        "account": {"acct": "ravi@toots.example"},
    } | fields
