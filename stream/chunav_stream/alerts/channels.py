"""Sending one message to one channel. A channel's URL is a secret, and is never shown."""

import hmac
import os
import time
from collections.abc import Callable

import httpx
import msgspec

from chunav_core.errors import ChunavError
from chunav_core.settings.alerts import ChannelSettings
from chunav_stream.alerts.message import Message

Send = Callable[[Message], None]
"""Blocks. Returning proves that the service took the message; otherwise it raises NotSent."""

_TIMEOUT = 20  # seconds
_SHORTEST_SECRET = 16


class NotSent(ChunavError):
    pass


def open_channel(channel: ChannelSettings) -> Send:
    """Raises ChunavError if the environment lacks what the channel needs. Sends nothing."""
    try:
        return _webhook(channel) if channel.type == "webhook" else _apprise(channel)
    except ChunavError as error:
        raise ChunavError(f"alert channel {channel.name!r}: {error}") from None


def _apprise(channel: ChannelSettings) -> Send:
    import apprise

    apprise.logger.disabled = True  # its warnings can quote the URL
    service = apprise.Apprise()
    # One service to a channel, or a retry would repeat the message on those that had taken it.
    if not service.add(_variable(channel.url_env)) or len(service) != 1:
        raise ChunavError(f"{channel.url_env} must be one Apprise URL, such as tgram://TOKEN/CHAT")

    def send(message: Message) -> None:
        result = service.notify(message.body, message.title, body_format="text", timeout=_TIMEOUT)
        if not result:
            raise NotSent("the service refused the message, or is out of reach")

    return send


def _webhook(channel: ChannelSettings) -> Send:
    secret = _variable(channel.secret_env or "").encode()
    if len(secret) < _SHORTEST_SECRET:
        raise ChunavError(f"{channel.secret_env} must be {_SHORTEST_SECRET} characters or more")
    try:
        url = httpx.URL(_variable(channel.url_env))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ChunavError(f"{channel.url_env} must be an http or https URL")

    def send(message: Message) -> None:
        body = msgspec.json.encode({"version": 1} | message._asdict())
        timestamp = str(int(time.time()))
        signature = hmac.new(secret, f"{timestamp}.".encode() + body, "sha256").hexdigest()
        headers = {
            "Content-Type": "application/json",
            "X-Chunav-Timestamp": timestamp,
            "X-Chunav-Signature": f"sha256={signature}",
        }
        try:
            with httpx.stream(
                "POST", url, content=body, headers=headers, timeout=_TIMEOUT
            ) as reply:
                if not reply.is_success:
                    raise NotSent(f"the receiver answered {reply.status_code}")
        except httpx.HTTPError as error:
            raise NotSent(f"the receiver is out of reach ({type(error).__name__})") from None

    return send


def _variable(name: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise ChunavError(f"set the environment variable {name}")
