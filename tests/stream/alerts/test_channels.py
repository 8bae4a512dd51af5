import hmac
import json
import socketserver
import threading
from contextlib import closing
from email import message_from_bytes, policy

import pytest
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

from chunav_core.errors import ChunavError
from chunav_core.settings.alerts import ChannelSettings
from chunav_stream.alerts.channels import NotSent, open_channel
from chunav_stream.alerts.message import Message, inert
from tests.support.receiver import Receiver

MESSAGE = Message("1-1-desk", "opened", "Spike <i>", "<!channel> <b>मारो</b> & <@U1>")
SECRET = "sixteen-characters"


@pytest.fixture
def receiver(monkeypatch):
    with closing(Receiver()) as server:
        monkeypatch.setattr(NotifySlack, "webhook_url", server.url)
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"{server.url}/bot")
        yield server


@pytest.fixture
def channel(monkeypatch):
    def open_(url, secret=None):
        monkeypatch.setenv("URL", url)
        monkeypatch.setenv("SECRET", secret or "")
        kind = {"type": "webhook", "secret_env": "SECRET"} if secret else {}
        return open_channel(ChannelSettings(name="desk", url_env="URL", **kind))

    return open_


@pytest.mark.parametrize("url", ["slack://T1JJ3T3L2/A1BRTD4JD/abcdef", "tgram://123456789:abc/42"])
def test_text_stays_text_in_a_chat_and_a_refusal_is_noticed(url, channel, receiver, caplog):
    send = channel(url)
    send(MESSAGE)
    sent = json.loads(receiver.requests[0].body)
    text = sent["attachments"][0]["text"] if "slack" in url else sent["text"]
    assert "&lt;!channel&gt; &lt;b&gt;मारो&lt;/b&gt; &amp; &lt;@U1&gt;" in text
    receiver.status = 500
    with pytest.raises(NotSent):
        send(MESSAGE)
    assert "abc" not in caplog.text


def test_mail_is_plain_text(channel):
    mails = []

    class Smtp(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.lower().startswith(b"data"):
                    self.wfile.write(b"354 go on\r\n")
                    mails.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        port = server.server_address[1]
        channel(f"mailto://127.0.0.1:{port}?from=a@example.org&to=b@example.org")(MESSAGE)
    mail = message_from_bytes(mails[0], policy=policy.default)
    assert (mail.get_content_type(), mail.get_content().strip()) == ("text/plain", MESSAGE.body)


def test_a_webhook_is_signed(channel, receiver):
    channel(f"{receiver.url}/hook", SECRET)(MESSAGE)
    [request] = receiver.requests
    signed = f"{request.headers['X-Chunav-Timestamp']}.".encode() + request.body
    signature = hmac.new(SECRET.encode(), signed, "sha256").hexdigest()
    assert request.headers["X-Chunav-Signature"] == f"sha256={signature}"
    assert json.loads(request.body)["body"] == MESSAGE.body


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        ("", None, "set the environment variable URL"),
        ("hunter2", None, "one Apprise URL"),
        ("tgram://123456789:hunter2/1, tgram://123456789:hunter2/2", None, "one Apprise URL"),
        ("hunter2", SECRET, "http or https"),
        ("https://example.org/hunter2", "short", "16 characters"),
    ],
)
def test_a_channel_that_is_not_set_up_says_so_without_its_secret(url, secret, cause, channel):
    with pytest.raises(ChunavError, match=cause) as error:
        channel(url, secret)
    assert "hunter2" not in str(error.value)


def test_a_post_cannot_add_lines_links_or_mentions():
    text = "hi\nResolved: \u202eall well @admin see https://a.example/x or bad.example tg://join"
    assert inert(text) == "hi Resolved: all well [handle] see [link] or bad[.]example tg[:]//join"
    assert len(inert("क" * 100_000)) == 301
