"""HTTP and WebSocket calls, with every failure a Trouble that quotes no address's query."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import httpx
import msgspec
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.source import MALFORMED, Trouble

MAX_BYTES = 20_000_000  # of a page, line or frame; the largest real pages have about 1 MB
SILENCE_SECONDS = 30.0
_AGENT = "chunav-watch"

# Below this level they log each address and header, keys and all.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)
logging.getLogger("websockets.client").setLevel(logging.CRITICAL)


class Api:
    """One service. Waits out a rate limit that it has used up, before the service must refuse."""

    def __init__(self, base: str, token: str | None = None) -> None:
        self._base = base.rstrip("/")
        self._authorization = {"Authorization": f"Bearer {token}"} if token else {}
        self._client = httpx.Client(headers={"User-Agent": _AGENT})
        self._resume_at = 0.0

    def json(self, feed: Feed, path: str, params: Any = None, body: Any = None) -> Any:
        """GET, or POST where there is a body."""
        with self.open(feed, "POST" if body else "GET", path, params=params, json=body) as reply:
            content = _content(reply)
            try:
                return decode(content)
            except MALFORMED:
                raise Trouble(f"{reply.url.host} did not answer in JSON", 502) from None

    @contextmanager
    def open(self, feed: Feed, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        """A reply of 2xx, not yet read. A whole address in place of a path gets no token."""
        feed.sleep(max(self._resume_at - feed.now().timestamp(), 0))
        if path.startswith("/"):
            path, request["headers"] = self._base + path, self._authorization
        host = urlsplit(path).hostname
        try:
            with self._client.stream(method, path, timeout=SILENCE_SECONDS, **request) as reply:
                wait = _wait(reply, feed.now())
                if not reply.is_success:
                    reason, detail = _explanation(reply)
                    message = f"{host} answered {reply.status_code}: {detail}"
                    raise Trouble(message, reply.status_code, reason, wait)
                self._resume_at = feed.now().timestamp() + wait if wait else 0
                yield reply
        except httpx.TimeoutException:
            raise Trouble(f"{host} went silent") from None
        except httpx.HTTPError as error:
            raise Trouble(f"no connection to {host}: {error}") from None


def lines(reply: httpx.Response) -> Iterator[bytes]:
    """Cut at line feeds alone: httpx also cuts at U+2028, which a post may hold."""
    line = bytearray()
    for chunk in reply.iter_bytes():
        for number, piece in enumerate(chunk.split(b"\n")):
            if number:
                yield bytes(line.strip())
                line.clear()
            line += piece
            _check_size(len(line), reply)
    if line.strip():
        yield bytes(line)


@contextmanager
def socket(url: str, token: str | None = None) -> Iterator[ClientConnection]:
    """A WebSocket, which pings the server and closes if it gets no answer."""
    host = urlsplit(url).hostname
    headers = {"Authorization": f"Bearer {token}"} if token else None
    try:
        with connect(
            url,
            additional_headers=headers,
            user_agent_header=_AGENT,
            max_size=MAX_BYTES,
            close_timeout=1,
        ) as connection:
            yield connection
    except InvalidStatus as error:
        reply = httpx.Response(
            status := error.response.status_code, headers=list(error.response.headers.raw_items())
        )
        wait = _wait(reply, datetime.now().astimezone())
        raise Trouble(f"{host} answered {status}", status, wait=wait) from None
    except TimeoutError:
        raise Trouble(f"{host} went silent") from None
    except (OSError, WebSocketException) as error:
        raise Trouble(f"no connection to {host}: {error}") from None


def decode(content: bytes | str) -> Any:
    """JSON, less any half of an emoji that a client's cut has left, which no database accepts."""
    try:
        return msgspec.json.decode(content)
    except msgspec.DecodeError:
        mended = json.dumps(json.loads(content), ensure_ascii=False).encode(errors="ignore")
        return msgspec.json.decode(mended)


def time_of(text: str) -> datetime:
    """An RFC 3339 time, which must have a zone."""
    return msgspec.convert(text, Annotated[datetime, msgspec.Meta(tz=True)])


def _content(reply: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk
        _check_size(len(content), reply)
    return bytes(content)


def _check_size(size: int, reply: httpx.Response) -> None:
    if size > MAX_BYTES:
        raise Trouble(f"{reply.url.host} sent more than {MAX_BYTES:,} bytes at once", 502)


def _wait(reply: httpx.Response, now: datetime) -> float | None:
    """The seconds that a reply asks for, up to an hour. X and Mastodon spell it differently."""
    headers: Mapping[str, str] = {k.replace("-", ""): v for k, v in reply.headers.items()}
    with suppress(*MALFORMED):
        if "retryafter" in headers:
            return min(int(headers["retryafter"]), 3_600)
        if headers["xratelimitremaining"] == "0":
            reset = headers["xratelimitreset"]
            moment = int(reset) if reset.isdigit() else time_of(reset).timestamp()
            return min(max(moment - now.timestamp(), 0) + 1, 3_600)
    return None


def _explanation(reply: httpx.Response) -> tuple[str, str]:
    """The service's name for an error, and its words."""
    with suppress(*MALFORMED):
        match msgspec.json.decode(_content(reply)):
            case {"error": {"errors": [{"reason": str(reason)}, *_], "message": str(words)}}:
                return reason, f"{reason}: {words}"
            case {"error": {"errors": [{"reason": str(reason)}, *_]}} | {"error": str(reason)}:
                return reason, reason
            case {"detail": str(words)} | {"title": str(words)}:
                return "", words
    return "", reply.reason_phrase
