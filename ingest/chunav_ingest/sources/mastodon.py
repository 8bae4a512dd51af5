"""Mastodon hashtags: polled timelines, and with a token the stream, for edits and deletions."""

import json
from typing import Any
from urllib.parse import quote, urlsplit

from chunav_core.campaign import Campaign
from chunav_core.post import Deletion, Post
from chunav_ingest.formats.markup import plain_text
from chunav_ingest.sources import web
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.secrets import MASTODON_TOKEN, is_set, secret
from chunav_ingest.sources.source import LOOK_BACK, Source, Task, Trouble
from chunav_ingest.sources.terms import Relevance, hashtag_spellings, state_names
from chunav_store.database import Database, DatabaseUnavailable
from chunav_store.writing.deletions import add_aliases

_PAGE = 40


class Mastodon(Source):
    """A post's id is its `uri`, which is the same on every server and in a saved timeline.

    A deletion tells only the id on our server, so that is stored as an alias.
    """

    name = "mastodon"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._settings = campaign.sources.mastodon
        self._server = urlsplit(self._settings.url).netloc.lower()
        self._token = secret(MASTODON_TOKEN) if is_set(MASTODON_TOKEN) else None
        self._api = web.Api(self._settings.url, self._token)
        self._relevance = Relevance(campaign)
        self._last_tried = ""  # a round goes on from here, so that a failing tag starves no other

    def tasks(self) -> list[Task]:
        return [self.poll, self.stream] if self._token else [self.poll]

    def poll(self, feed: Feed) -> float:
        # One tag to a call: a first tag that the server has never seen may hide those in `any[]`.
        failure, answered = None, False
        tags = self._tags(feed)
        start = tags.index(self._last_tried) + 1 if self._last_tried in tags else 0
        for tag in tags[start:] + tags[:start]:
            self._last_tried = tag
            try:
                self._read_tag(feed, tag)
                answered = True
            except Trouble as trouble:
                if trouble.status in (None, 401, 403, 429, 502, 503) or trouble.wait:
                    raise
                if trouble.status != 404:  # which is an unknown tag
                    failure = Trouble(f"#{tag}: {trouble}", wait=self._settings.poll_seconds)
        if failure:
            raise failure
        if not answered:
            raise Trouble(f"{self._server} has none of the hashtags; is it a Mastodon server?", 404)
        return self._settings.poll_seconds

    def stream(self, feed: Feed) -> float:
        instance = self._api.json(feed, "/api/v2/instance")
        address = instance["configuration"]["urls"]["streaming"]
        with web.socket(f"{address}/api/v1/streaming", self._token) as connection:
            for tag in self._tags(feed):
                connection.send(json.dumps({"type": "subscribe", "stream": "hashtag", "tag": tag}))
            feed.report(None)
            while True:
                frame = connection.recv()
                with self.skipping_malformed():
                    match web.decode(frame):
                        case {"event": "delete", "payload": id}:
                            feed.put([self._deletion(id)])
                        case {"event": "update" | "status.update", "payload": status}:
                            feed.put(self._posts(feed, [web.decode(status)]))
                        case {"error": error}:
                            raise Trouble(f"the stream refused: {error}", 400)

    def _tags(self, feed: Feed) -> list[str]:
        now, wanted = feed.now(), self.campaign.filter
        tags = [tag.removeprefix("#") for tag in self._settings.hashtags]
        tags += hashtag_spellings(wanted.hashtags, now)
        if wanted.state_hashtags:
            tags += [f"{state}Elections{now.year}" for state in state_names()]
        return list(dict.fromkeys(tag.lower() for tag in tags))

    def _read_tag(self, feed: Feed, tag: str) -> None:
        key, path = f"{self._server}#{tag}", f"/api/v1/timelines/tag/{quote(tag)}"
        if key not in feed.cursor:
            feed.move({key: self._look_back(feed, path)})
            return
        while True:
            last = feed.cursor[key]
            page = self._page(feed, path, min_id=last)
            newest = max([last, *_ids(page)], key=_order)
            feed.put(self._posts(feed, page), {key: newest})
            if newest == last:
                return

    def _look_back(self, feed: Feed, path: str) -> str:
        """Read the last day, newest first, and return the id to go on from."""
        since, newest, bound = feed.now() - LOOK_BACK, "0", dict[str, str]()
        while True:
            page = self._page(feed, path, **bound)
            feed.put([post for post in self._posts(feed, page) if post.created_at >= since])
            ids = sorted(_ids(page), key=_order)
            newest = max([newest, *ids], key=_order)
            times = []
            for status in page:
                with self.skipping_malformed():
                    times.append(web.time_of(status["created_at"]))
            if not (ids and times) or min(times) < since or bound == {"max_id": ids[0]}:
                return newest
            bound = {"max_id": ids[0]}

    def _page(self, feed: Feed, path: str, **bound: str) -> list[Any]:
        page = self._api.json(feed, path, {"limit": _PAGE, **bound})
        if not isinstance(page, list):
            raise Trouble(f"{self._server} did not answer with a timeline", 502)
        return page

    def _posts(self, feed: Feed, statuses: list[Any]) -> list[Post]:
        posts, aliases = [], {}
        for status in statuses:
            with self.skipping_malformed():
                shown = status.get("reblog") or status
                text = f"{shown.get('spoiler_text') or ''}\n{plain_text(shown['content'])}".strip()
                edited = status.get("edited_at")
                if self._relevance.keeps(text, filter(None, [shown.get("language")])):
                    author = status["account"]["acct"]
                    post = Post(
                        source=self.name,
                        id=status["uri"],
                        text=text,
                        created_at=web.time_of(status["created_at"]),
                        edited_at=web.time_of(edited) if edited else None,
                        author=author if "@" in author else f"{author}@{self._server}",
                        url=shown.get("url") or shown["uri"],
                        repost_of=None if shown is status else shown["uri"],
                    )
                    aliases[self._deletion(status["id"]).key] = post.key
                    posts.append(post)
        while True:
            try:
                add_aliases(self.database, aliases)
                return posts
            except DatabaseUnavailable:
                feed.sleep(1)  # to leave the stream would lose its edits and deletions

    def _deletion(self, local_id: str) -> Deletion:
        return Deletion(source=self.name, id=f"{self._server}/{local_id}")


def _ids(page: list[Any]) -> list[str]:
    return [str(status["id"]) for status in page if isinstance(status, dict) and status.get("id")]


def _order(id: str) -> tuple[int, str]:
    return len(id), id
