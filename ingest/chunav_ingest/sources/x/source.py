"""X's filtered stream, with recent search for the times that it was not connected."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any

from chunav_core.campaign import Campaign
from chunav_core.post import Post, digest
from chunav_ingest.formats.x_v2 import posts_of
from chunav_ingest.sources import web
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.secrets import X_TOKEN, secret
from chunav_ingest.sources.source import Source, Task, Trouble
from chunav_ingest.sources.x.budget import Budget
from chunav_ingest.sources.x.compliance import check_compliance
from chunav_ingest.sources.x.rules import queries, sync_rules
from chunav_store.database import Database

log = logging.getLogger(__name__)
_FIELDS = {
    "tweet.fields": "created_at,author_id,geo,note_tweet,referenced_tweets",
    "expansions": "author_id,geo.place_id,referenced_tweets.id,referenced_tweets.id.author_id",
    "user.fields": "username,location",
    "place.fields": "full_name,country_code",
}
_NEWER_FIELDS = {
    "post.fields": "created_at,author_id,geo,note_post,referenced_posts",
    "expansions": "author_id,geo.place_id,referenced_posts",
    **{key: _FIELDS[key] for key in ("user.fields", "place.fields")},
}
_LAG = 30  # seconds that a post may take to reach the stream, or the search index
_HEARTBEAT = 21  # seconds, at most, from one line to the next
_SEARCHABLE = 7 * 86_400 - 600
_SMALLEST_PAGE, _LARGEST_PAGE = 10, 100


class X(Source):
    """The cursor has when the stream was last `heard`, and a `gap:` for each break since."""

    name = "x"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._settings = campaign.sources.x
        # Each has rate limits of its own.
        self._streaming, self._searching, self._checking = (
            web.Api(self._settings.url, secret(X_TOKEN)) for _ in range(3)
        )
        self._budget = Budget(self._settings.monthly_reads)
        self._synced: list[str] | None = None

    def tasks(self) -> list[Task]:
        check = partial(check_compliance, self, self._checking)
        return [self.stream, self.fill_gap, *([check] if self._settings.compliance_hours else [])]

    def stream(self, feed: Feed) -> float:
        self._stop_if_spent(feed)
        if (wanted := queries(self.campaign, feed.now())) != self._synced:
            sync_rules(self._streaming, feed, wanted, self._settings.rule_tag)
            self._synced = wanted
        try:
            self._listen(feed)
        except Trouble as trouble:
            if trouble.status == 409:  # someone has deleted the rules
                self._synced = None
            raise
        raise Trouble("X closed the stream")

    def _listen(self, feed: Feed) -> None:
        with self._streaming.open(feed, "GET", "/2/tweets/search/stream", params=_FIELDS) as reply:
            for number, line in enumerate(web.lines(reply)):
                posts = []
                with self.skipping_malformed():
                    page = web.decode(line or b"{}")
                    if "data" not in page and (error := (page.get("errors") or [page])[0]):
                        status = 429 if "connection_issue" in error else None
                        raise Trouble(f"X closed the stream: {error['title']}", status)
                    posts = self._posts(feed, page)
                now = int(feed.now().timestamp())
                # A slow reader is behind the clock, so only the lines say how far it has got.
                heard = feed.cursor.get("heard", 0)
                times = (int((post.edited_at or post.created_at).timestamp()) for post in posts)
                reached = min(now, min(times, default=heard + _HEARTBEAT))
                cursor: dict[str, Any] = {"heard": max(reached, heard)}
                if number == 0:
                    cursor["heard"] = now
                    if heard:
                        gap = {"start": heard - _LAG, "end": now + 1, "pages": {}}
                        cursor[f"gap:{heard}:{now}"] = gap
                feed.put(posts, cursor)
                feed.report(None)
                self._stop_if_spent(feed)

    def _stop_if_spent(self, feed: Feed) -> None:
        if self._budget.left(feed) <= 0:
            # Filling this break would spend next month's budget on last month's posts.
            feed.move(dict.fromkeys(["heard", *_gaps(feed.cursor)]))
            raise self._budget.spent(feed)

    def fill_gap(self, feed: Feed) -> float:
        """Read one page of the oldest gap. `pages` has each query's next token, or "" when done."""
        now, left, cursor = feed.now().timestamp(), self._budget.left(feed), feed.cursor
        key = min(_gaps(cursor), default=None)
        if not key or cursor[key]["end"] + _LAG > now or left < _SMALLEST_PAGE:
            return 5
        gap = cursor[key]
        start, pages = max(gap["start"], now - _SEARCHABLE), gap["pages"]
        if start > gap["start"] and not pages:
            log.warning("x: stopped for longer than search reaches back; posts are missing")
        waiting = [q for q in queries(self.campaign, feed.now()) if pages.get(digest(q)) != ""]
        if not waiting or start >= gap["end"]:
            feed.move({key: None})
            return 0
        query, name = waiting[0], digest(waiting[0])
        request = {
            **(_FIELDS if self._settings.search_spelling == "tweet" else _NEWER_FIELDS),
            **({"next_token": pages[name]} if pages.get(name) else {}),
            "query": query,
            "start_time": _stamp(start),
            "end_time": _stamp(gap["end"]),
            "max_results": min(left, _LARGEST_PAGE),
        }
        try:
            page = self._searching.json(feed, "/2/tweets/search/recent", request)
        except Trouble as trouble:
            if trouble.status == 400:
                # A stale token starts its query again. A query that only the stream takes is left.
                feed.move({key: gap | {"pages": pages | {name: None if pages.get(name) else ""}}})
            raise
        if "meta" not in page and "data" not in page:
            raise Trouble(f"X's search gave no results: {page.get('errors')}", 502)
        token = page.get("meta", {}).get("next_token", "")
        feed.put(self._posts(feed, page), {key: gap | {"pages": pages | {name: token}}})
        return 2  # 450 calls in 15 minutes

    def _posts(self, feed: Feed, page: dict[str, Any]) -> list[Post]:
        self._budget.charge(feed, page)
        posts = []
        with self.skipping_malformed():  # which is raised after the page's sound posts
            for post in posts_of(page):
                posts.append(post)
        return posts


def _gaps(cursor: Mapping[str, Any]) -> list[str]:
    return [key for key in cursor if key.startswith("gap:")]


def _stamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
