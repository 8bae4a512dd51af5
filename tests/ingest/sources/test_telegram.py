"""Telegram's protocol is binary, so the client is a fake that hands out Telethon's own objects."""

from datetime import timedelta

import pytest
from telethon import errors, types
from telethon.crypto import AuthKey
from telethon.sessions import StringSession
from telethon.tl.patched import Message

from chunav_core.errors import ChunavError
from chunav_core.post import Deletion
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.telegram import Telegram
from chunav_ingest.sources.telegram_client import make_client
from tests.support.platforms import new_feed
from tests.support.posts import NOON


def message(id, text="Vote early", date=NOON, **fields):
    return Message(id, types.PeerChannel(77), date, text, **fields)


class FakeClient:
    def __init__(self):
        self.messages, self.failure = {}, None

    async def connect(self):
        pass

    disconnect = connect

    async def get_me(self):
        return object()

    async def get_entity(self, name):
        if name != "@ward_news":
            raise ValueError(f'No user has "{name}" as username')
        return types.Channel(77, "Ward News", None, NOON, broadcast=True, username="ward_news")

    async def get_messages(self, _, ids=None, limit=0, reverse=False, min_id=0, offset_date=None):
        if self.failure:
            raise self.failure
        if ids:
            return [self.messages.get(id) for id in ids]
        assert reverse
        later = [m for id, m in sorted(self.messages.items()) if id > min_id]
        return [m for m in later if not offset_date or m.date > offset_date][:limit]


@pytest.fixture
def client(monkeypatch, make):
    fake = FakeClient()
    monkeypatch.setenv("CHUNAV_TELEGRAM_SESSION", "invented")
    monkeypatch.setattr("chunav_ingest.sources.telegram.make_client", lambda *_: fake)
    fake.source = lambda *names: make(
        Telegram, server="127.0.0.1:1", channels=[*names, "@ward_news"]
    )
    return fake


def test_it_pages_then_resumes_with_edits_deletions_and_forwards(client, feed, clock):
    client.messages = {id: message(id) for id in range(2, 250)}
    client.messages |= {1: message(1, date=NOON - timedelta(days=3)), 250: message(250, "")}
    client.source().poll(feed)
    posts = feed.take()[0]
    assert [post.id for post in posts] == [f"77:{id}" for id in range(2, 250)]
    assert (posts[0].url, posts[0].author) == ("https://t.me/ward_news/2", "Ward News")

    forward = types.MessageFwdHeader(NOON, from_id=types.PeerChannel(5), channel_post=6)
    client.messages |= {249: message(249, edit_date=NOON), 251: message(251, fwd_from=forward)}
    del client.messages[248]
    client.source().poll(again := new_feed(clock, feed.cursor))
    gone, edit, shared = again.take()[0]
    assert gone == Deletion(source="telegram", id="77:248")
    assert (edit.id, edit.edited_at, shared.repost_of) == ("77:249", NOON, "5:6")


def test_a_wrong_name_is_reported_and_the_other_channels_are_read(client, feed):
    client.messages = {1: message(1)}
    with pytest.raises(Trouble, match="@misspelt"):
        client.source("@misspelt").poll(feed)
    assert len(feed.take()[0]) == 1


def test_a_flood_wait_is_obeyed(client, feed):
    client.failure = errors.FloodWaitError(None, capture=900)
    with pytest.raises(Trouble) as flood:
        client.source().poll(feed)
    assert flood.value.wait == 900


def test_the_real_client_takes_its_address_and_refuses_a_damaged_session(monkeypatch):
    monkeypatch.setenv("CHUNAV_TELEGRAM_API_ID", "1")
    monkeypatch.setenv("CHUNAV_TELEGRAM_API_HASH", "invented")
    session = make_client("127.0.0.1:1").session
    assert (session.server_address, session.port) == ("127.0.0.1", 1)
    with pytest.raises(ChunavError, match="SESSION is damaged"):
        make_client("127.0.0.1:1", "1abc")


def test_the_real_client_reports_a_refused_connection(make, feed, monkeypatch):
    async def refuse(*_, **__):
        raise ConnectionRefusedError

    login = StringSession()
    login.set_dc(2, "127.0.0.1", 1)
    login.auth_key = AuthKey(bytes(256))
    for name, value in {"API_ID": "1", "API_HASH": "invented", "SESSION": login.save()}.items():
        monkeypatch.setenv(f"CHUNAV_TELEGRAM_{name}", value)
    monkeypatch.setattr("asyncio.open_connection", refuse)
    source = make(Telegram, server="127.0.0.1:1", channels=["@ward_news"])
    for _ in range(2):
        with pytest.raises(Trouble, match="no connection to Telegram"):
            source.poll(feed)
