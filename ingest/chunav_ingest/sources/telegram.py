"""Public Telegram channels, through Telethon. They are polled, so none has to be joined."""

import asyncio
from datetime import datetime, timedelta
from typing import Any

from chunav_core.campaign import Campaign
from chunav_core.post import Deletion, Event, Post
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.secrets import TELEGRAM_SESSION, secret
from chunav_ingest.sources.source import LOOK_BACK, Source, Task, Trouble
from chunav_ingest.sources.telegram_client import LOG_IN, explained, make_client
from chunav_store.database import Database

_PAGE = 100
_BETWEEN_CALLS = 3  # seconds; history allows about ten calls in thirty
_CALL_SECONDS = 120
_RECHECK = timedelta(minutes=10)


class Telegram(Source):
    name = "telegram"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._settings = campaign.sources.telegram
        self._client = make_client(self._settings.server, secret(TELEGRAM_SESSION))
        self._runner = asyncio.Runner()  # Telethon must stay on one event loop
        self._channels: dict[str, Any] = {}  # looking a name up has a strict limit
        self._rechecked: dict[int, datetime] = {}

    def tasks(self) -> list[Task]:
        return [self.poll]

    def poll(self, feed: Feed) -> float:
        try:
            self._call(feed, self._client.connect)
            if not self._call(feed, self._client.get_me):
                raise Trouble(f"the session has ended; {LOG_IN}", 401)
            failures = []
            for name in self._settings.channels:
                try:
                    self._read(feed, self._channel(feed, name))
                except Trouble as trouble:
                    if trouble.status is None:
                        raise
                    failures.append(f"{name}: {trouble}")
        finally:
            self._runner.run(self._disconnect())
        if failures:
            raise Trouble("; ".join(failures), wait=self._settings.poll_seconds)
        return self._settings.poll_seconds

    def _channel(self, feed: Feed, name: str) -> Any:
        from telethon.types import Channel

        if name not in self._channels:
            self._channels[name] = self._call(feed, self._client.get_entity, name)
        if not isinstance(self._channels[name], Channel):
            raise Trouble("not a public channel", 400)
        return self._channels[name]

    def _read(self, feed: Feed, channel: Any) -> None:
        key, get = str(channel.id), self._client.get_messages
        last = feed.cursor.get(key)
        if last and feed.now() - self._rechecked.get(channel.id, _long_ago(feed)) >= _RECHECK:
            # Telegram does not always announce deletions, so the latest messages are asked for.
            ids = list(range(max(last - _PAGE, 0) + 1, last + 1))
            # One that is gone comes as None, or not at all.
            found = {m.id: m for m in self._call(feed, get, channel, ids=ids) if m}
            gone = [Deletion(source=self.name, id=f"{key}:{i}") for i in ids if i not in found]
            edited = [m for m in found.values() if getattr(m, "edit_date", None)]
            recent = [message for message in edited if message.edit_date >= _long_ago(feed)]
            feed.put([*gone, *self._posts(channel, recent)])
            self._rechecked[channel.id] = feed.now()
        while True:
            start = {"min_id": last} if last else {"offset_date": _long_ago(feed)}
            page = self._call(feed, get, channel, limit=_PAGE, reverse=True, **start)
            last = max((message.id for message in page), default=last)
            feed.put(self._posts(channel, page), {key: last})
            if len(page) < _PAGE:
                return

    def _posts(self, channel: Any, messages: list[Any]) -> list[Event]:
        posts: list[Event] = []
        for message in messages:
            with self.skipping_malformed():
                if text := (message.raw_text or "").strip():
                    sender = None if channel.broadcast else message.sender_id
                    post = Post(
                        source=self.name,
                        id=f"{channel.id}:{message.id}",
                        text=text,
                        created_at=message.date,
                        edited_at=message.edit_date,
                        author=str(sender or channel.title),  # a group's admin may be anonymous
                        url=f"https://t.me/{channel.username or f'c/{channel.id}'}/{message.id}",
                        repost_of=_original(message.fwd_from),
                    )
                    posts.append(post)
        return posts

    def _call(self, feed: Feed, method: Any, *arguments: Any, **options: Any) -> Any:
        if arguments:
            feed.sleep(_BETWEEN_CALLS)
        with explained():
            return self._runner.run(asyncio.wait_for(method(*arguments, **options), _CALL_SECONDS))

    async def _disconnect(self) -> None:
        await self._client.disconnect()


def _long_ago(feed: Feed) -> datetime:
    return feed.now() - LOOK_BACK


def _original(forward: Any) -> str | None:
    channel = forward and getattr(forward.from_id, "channel_id", None)
    return f"{channel}:{forward.channel_post}" if channel and forward.channel_post else None
