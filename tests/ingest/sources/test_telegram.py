"""Telegram's protocol is binary, so the client is a fake that hands out Telethon's own objects."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from telethon import errors, types
from telethon.crypto import AuthKey
from telethon.extensions import BinaryReader
from telethon.sessions import StringSession
from telethon.tl.patched import Message

from chunav_core.errors import ChunavError
from chunav_core.post import MAX_TEXT, Deletion, Post
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.telegram import Telegram
from chunav_ingest.sources.telegram_client import make_client
from tests.ingest.sources.test_damaged_payloads import assert_sound
from tests.support.fuzz import RANDOM, damaged
from tests.support.platforms import FakeClock, new_feed
from tests.support.posts import NOON


def message(id, text="Vote early", date=NOON, **fields):
    return Message(id, types.PeerChannel(77), date, text, **fields)


class FakeClient:
    def __init__(self):
        self.messages, self.failure = {}, None
        self.channel = types.Channel(
            77, "Ward News", None, NOON, broadcast=True, username="ward_news"
        )
        self.omits_deleted = False  # Telegram may, in place of an empty message

    async def connect(self):
        pass

    disconnect = connect

    async def get_me(self):
        return object()

    async def get_entity(self, name):
        if name != "@ward_news":
            raise ValueError(f'No user has "{name}" as username')
        return self.channel

    async def get_messages(self, _, ids=None, limit=0, reverse=False, min_id=0, offset_date=None):
        if self.failure:
            raise self.failure
        if ids:
            return [
                self.messages.get(id) for id in ids if id in self.messages or not self.omits_deleted
            ]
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


def odd_message(id, random):
    """Any that the protocol can carry: it has been through Telethon's own encoding."""
    times = [NOON, NOON, datetime.fromtimestamp(0, UTC), datetime.fromtimestamp(2**31 - 1, UTC)]
    peer = random.choice([None, types.PeerUser(4), types.PeerChat(5), types.PeerChannel(6)])
    forward = types.MessageFwdHeader(NOON, from_id=peer, channel_post=random.choice([None, 0, 9]))
    texts = ["", " \n", "x" * (MAX_TEXT + 1), *(damaged("Vote early", random) for _ in range(5))]
    fields = {"from_id": peer, "fwd_from": random.choice([None, forward])}
    fields["edit_date"] = random.choice([None, *times])
    plain = message(id, random.choice(texts), random.choice(times), **fields)
    notice = types.MessageService(id, plain.peer_id, NOON, action=types.MessageActionPinMessage())
    return BinaryReader(bytes(notice if random.random() < 0.1 else plain)).tgread_object()


@given(RANDOM)
def test_odd_messages_cost_no_other_and_only_the_deleted_are_deleted(client, random):
    client.channel.broadcast, client.omits_deleted = random.choices([True, False], k=2)
    client.channel.username = random.choice([None, "ward_news"])
    client.messages = {1: message(1)} | {id: odd_message(id, random) for id in range(2, 20)}
    client.messages[20] = message(20)
    source, feed = client.source(), new_feed(FakeClock())
    source.poll(feed)
    for id in (deleted := sorted(random.sample(range(1, 21), 3))):
        del client.messages[id]
    client.messages[21] = message(21)
    source.poll(feed)
    events = feed.take()[0]
    posts = [event for event in events if isinstance(event, Post)]
    assert [e.id for e in events if isinstance(e, Deletion)] == [f"77:{id}" for id in deleted]
    assert {"77:1", "77:20", "77:21"} <= {post.id for post in posts}
    assert "None" not in {post.author for post in posts}
    assert_sound(events)


def test_a_reply_that_telethon_cannot_read_stops_only_its_channel(client, feed):
    client.failure = errors.TypeNotFoundError(1, b"a post's words")
    with pytest.raises(Trouble, match=r"@ward_news: .*upgrade") as trouble:
        client.source().poll(feed)
    assert "words" not in str(trouble.value)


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
