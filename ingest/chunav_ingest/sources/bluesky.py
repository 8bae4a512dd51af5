"""Bluesky's Jetstream: every post on the network, filtered here."""

import logging
from collections import OrderedDict
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from chunav_core.campaign import Campaign
from chunav_core.post import MAX_TEXT, TOO_LONG, Deletion, Event, Post
from chunav_ingest.formats.markup import with_tags
from chunav_ingest.sources import web
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.source import Source, Task, Trouble
from chunav_ingest.sources.terms import Relevance
from chunav_store.database import Database
from chunav_store.sources import latest_texts, stored_authors, stored_ids

log = logging.getLogger(__name__)
_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SECOND = 1_000_000
_OVERLAP = 5 * _SECOND  # hosts witness an event at slightly different times
_REMEMBERED = 50_000  # posts; a repost has no text of its own
_STILL_THERE = ("desynchronized", "throttled")  # inactive accounts whose posts stand


class Bluesky(Source):
    """The cursor is a time, which both versions of Jetstream and every host understand."""

    name = "bluesky"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._relevance = Relevance(campaign)
        self._texts = OrderedDict(latest_texts(database, self.name, _REMEMBERED))
        self._authors = stored_authors(database, self.name)

    def tasks(self) -> list[Task]:
        return [self.stream]

    def stream(self, feed: Feed) -> float:
        position = feed.cursor.get("time_us", 0)
        with web.socket(self._address(position)) as connection:
            while True:
                frame = connection.recv(timeout=web.SILENCE_SECONDS, decode=False)
                with self.skipping_malformed():
                    if not (message := _flatten(web.decode(frame))):
                        continue
                    events = self._events(message)
                    if events or message["time_us"] > position + _SECOND:
                        present = (feed.now() - _EPOCH) // _MICROSECOND
                        position = max(position, min(message["time_us"], present))
                        feed.put(events, {"time_us": position})
                        feed.report(None)

    def _address(self, position: int) -> str:
        url = self.campaign.sources.bluesky.url
        wanted = "wantedCollections" if url.endswith("/subscribe") else "collections"
        query = {wanted: [_POST, _REPOST], "maxMessageSizeBytes": web.MAX_BYTES}
        if position:
            query["cursor"] = position - _OVERLAP
        return f"{url}?{urlencode(query, doseq=True)}"

    def _events(self, message: dict[str, Any]) -> list[Event]:
        author, account = message["did"], message.get("account")
        if account and not account["active"] and account.get("status") not in _STILL_THERE:
            return self._purge(author)
        if message.get("collection") not in (_POST, _REPOST):
            return []
        uri = f"at://{author}/{message['collection']}/{message['rkey']}"
        if message["operation"] == "delete":
            return [self._deletion(uri)]
        record, edited = message["record"], message["operation"] == "update"
        original = record["subject"]["uri"] if message["collection"] == _REPOST else None
        text = self._texts.get(original, "") if original else _text(record)
        known = original or uri in self._texts
        if not text.strip() or not (
            known or self._relevance.keeps(text, record.get("langs") or ())
        ):
            return []
        time = _EPOCH + message["time_us"] * _MICROSECOND  # the record's own can be anything
        post = Post(
            source=self.name,
            id=uri,
            text=text,
            created_at=time,
            edited_at=time if edited else None,
            author=author,
            repost_of=original,
            url=_link(original or uri),
        )
        self._remember(original or uri, text)
        self._authors.add(author)
        return [post]

    def _remember(self, uri: str, text: str) -> None:
        self._texts[uri] = text
        self._texts.move_to_end(uri)
        if len(self._texts) > _REMEMBERED:
            self._texts.popitem(last=False)

    def _purge(self, author: str) -> list[Event]:
        if author not in self._authors:
            return []
        on_their_way = (uri for uri in self._texts if uri.startswith(f"at://{author}/"))
        uris = {*stored_ids(self.database, self.name, author), *on_their_way}
        return [self._deletion(uri) for uri in sorted(uris)]

    def _deletion(self, uri: str) -> Deletion:
        self._texts.pop(uri, None)
        return Deletion(source=self.name, id=uri)


def _flatten(frame: dict[str, Any]) -> dict[str, Any] | None:
    """One shape for both versions. None for a notice."""
    if frame.get("$type") == "error":
        raise Trouble(f"Jetstream closed the connection: {frame.get('error')}")
    if "payload" not in frame:
        return {**frame, **frame.get("commit", {}), "time_us": int(frame["time_us"])}
    payload = frame["payload"]
    if payload["$type"].endswith("#info"):
        if payload["name"] == "OutdatedCursor":
            log.warning("bluesky: stopped for longer than Jetstream replays; posts are missing")
        return None
    return {**payload, "time_us": (web.time_of(payload["time"]) - _EPOCH) // _MICROSECOND}


def _text(record: dict[str, Any]) -> str:
    whole = with_tags(record["text"], record.get("tags"))
    if len(whole) > MAX_TEXT:  # before the filter spends time on it
        raise ValueError(TOO_LONG)
    return whole


def _link(uri: str) -> str:
    author, _, key = uri.removeprefix("at://").split("/")
    return f"https://bsky.app/profile/{author}/post/{key}"
