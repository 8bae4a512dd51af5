"""YouTube comments, on named videos and channels and on videos found by search."""

from collections import OrderedDict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from chunav_core.campaign import Campaign
from chunav_core.post import Post
from chunav_ingest.sources import web
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.secrets import YOUTUBE_KEY, secret
from chunav_ingest.sources.source import LOOK_BACK, Source, Task, Trouble
from chunav_store.database import Database

_PACIFIC = ZoneInfo("America/Los_Angeles")  # quotas start again at its midnight
_DAY, _LONGEST_REST = 86_400, 600  # seconds
_DAILY_SEARCHES = 90  # of 100
_OVERLAP = timedelta(minutes=5)
_REVISIT = timedelta(hours=1)  # a reply or an edit does not lift its thread to the top
_REMEMBERED = 100_000  # threads
_CLOSED = ("commentsDisabled", "videoNotFound")
_COMMENTS = {"textFormat": "plainText", "maxResults": 100}


class YouTube(Source):
    name = "youtube"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._settings = campaign.sources.youtube
        self._key = secret(YOUTUBE_KEY)
        self._api = web.Api(self._settings.url)
        self._threads: OrderedDict[str, int] = OrderedDict()  # a hash of each as last read
        self._revisited: dict[str, datetime] = {}

    def tasks(self) -> list[Task]:
        return [self.poll, self.search] if self._settings.searches else [self.poll]

    def search(self, feed: Feed) -> float:
        """Choose the last day's most watched videos for each search, taking turns."""
        searches, now = self._settings.searches, feed.now()
        period = max(3_600, _DAY * len(searches) / _DAILY_SEARCHES)
        if (rest := feed.cursor.get("searched", 0) + period - now.timestamp()) > 0:
            return float(rest)
        query = {"part": "snippet", "type": "video", "order": "viewCount", "maxResults": 50}
        query |= {"regionCode": "IN", "safeSearch": "none"}
        query |= {"publishedAfter": f"{now - LOOK_BACK:%Y-%m-%dT%H:%M:%SZ}"}
        ranked = []
        for words in searches:
            page = self._get(feed, "/search", {**query, "q": words})
            for rank, item in enumerate(page.get("items") or ()):
                with self.skipping_malformed():
                    ranked.append((rank, str(item["id"]["videoId"])))
        found = dict.fromkeys([*(video for _, video in sorted(ranked)), *_found(feed)])
        videos = list(found)[: self._settings.searched_videos]
        feed.put(cursor={"searched": now.timestamp(), "found": videos})
        return period

    def poll(self, feed: Feed) -> float:
        """Read every video and channel, then rest so as to make the day's units last."""
        videos = [*self._settings.videos, *(_found(feed) if self._settings.searches else ())]
        targets = dict.fromkeys(videos, "videoId")
        targets |= dict.fromkeys(self._settings.channels, "allThreadsRelatedToChannelId")
        marks = {key for key in feed.cursor if key.startswith("read:")}
        feed.move(dict.fromkeys(marks - {f"read:{target}" for target in targets}))
        before, failure = _units_used(feed), None
        for target, parameter in targets.items():
            try:
                self._read(feed, target, parameter)
            except Trouble as trouble:
                if trouble.status in (None, 429) or trouble.wait:
                    raise
                if trouble.reason not in _CLOSED or target not in _found(feed):
                    failure = f"{target}: {trouble}"
        used = _units_used(feed)
        share = (used - before) / max(self._settings.daily_units - used, 1)
        rest = max(self._settings.poll_seconds, min(share * _until_reset(feed), _LONGEST_REST))
        if failure:
            raise Trouble(failure, wait=rest)
        return rest if targets else min(rest, 5)

    def _read(self, feed: Feed, target: str, parameter: str) -> None:
        now, key = feed.now(), f"read:{target}"
        since = now - LOOK_BACK
        has_spare = _units_used(feed) / self._settings.daily_units <= 1 - _until_reset(feed) / _DAY
        revisit = has_spare and now - self._revisited.get(target, since) >= _REVISIT
        if key in feed.cursor:
            last = web.time_of(feed.cursor[key]) - _OVERLAP
            since = min(since, last) if revisit else last
        query = {"part": "snippet,replies", "order": "time", parameter: target}
        for number, threads in enumerate(self._pages(feed, "/commentThreads", query)):
            times = []
            for thread in threads:
                with self.skipping_malformed():
                    top = thread["snippet"]["topLevelComment"]["snippet"]
                    times.append(web.time_of(top["publishedAt"]))
                    self._read_thread(feed, thread, min(since, now - LOOK_BACK))
            in_order = times[1:] if number == 0 else times  # the very first may be pinned
            if in_order and in_order[-1] < since:
                break
        feed.put(cursor={key: now.isoformat()})
        if revisit:
            self._revisited[target] = now

    def _read_thread(self, feed: Feed, thread: dict[str, Any], since: datetime) -> None:
        about, replies = thread["snippet"], thread.get("replies", {}).get("comments", [])
        top, count = about["topLevelComment"], about.get("totalReplyCount", 0)
        state = hash((count, *(c.get("snippet", {}).get("updatedAt") for c in (top, *replies))))
        if self._threads.get(thread["id"]) == state:
            return
        if count > len(replies):
            query = {"part": "snippet", "parentId": top["id"]}
            try:
                replies = [c for page in self._pages(feed, "/comments", query) for c in page]
            except Trouble as trouble:
                if trouble.status != 404:  # which is a thread that has just been deleted
                    raise
        posts = []
        for comment in (top, *replies):
            with self.skipping_malformed():
                posts.append(self._post(comment, about.get("videoId")))
        feed.put([post for post in posts if (post.edited_at or post.created_at) >= since])
        self._threads[thread["id"]] = state
        if len(self._threads) > _REMEMBERED:
            self._threads.popitem(last=False)

    def _post(self, comment: dict[str, Any], video: str | None) -> Post:
        about = comment["snippet"]
        created = web.time_of(about["publishedAt"])
        updated = web.time_of(about.get("updatedAt") or about["publishedAt"])
        return Post(
            source=self.name,
            id=comment["id"],
            text=about.get("textOriginal") or about["textDisplay"],
            created_at=created,
            edited_at=updated if updated > created else None,
            author=about.get("authorDisplayName") or about.get("authorChannelId", {}).get("value"),
            url=video and f"https://www.youtube.com/watch?v={video}&lc={comment['id']}",
        )

    def _pages(self, feed: Feed, path: str, query: dict[str, str]) -> Iterator[list[Any]]:
        token: dict[str, str] = {}
        while True:
            if (used := _units_used(feed)) >= self._settings.daily_units:
                raise Trouble("the day's `daily_units` are spent", wait=_until_reset(feed))
            feed.move({"units": [_today(feed), used + 1]})  # failed calls count too
            page = self._get(feed, path, {**_COMMENTS, **query, **token})
            yield page.get("items") or []
            if page.get("nextPageToken") in (None, "", token.get("pageToken")):
                return
            token = {"pageToken": page["nextPageToken"]}

    def _get(self, feed: Feed, path: str, query: dict[str, Any]) -> Any:
        try:
            return self._api.json(feed, path, {**query, "key": self._key})
        except Trouble as trouble:
            if trouble.reason == "quotaExceeded":
                trouble.wait = _until_reset(feed)
            raise


def _found(feed: Feed) -> list[str]:
    return list(feed.cursor.get("found", ()))


def _today(feed: Feed) -> str:
    return feed.now().astimezone(_PACIFIC).date().isoformat()


def _units_used(feed: Feed) -> int:
    day, units = feed.cursor.get("units", ("", 0))
    return int(units) if day == _today(feed) else 0


def _until_reset(feed: Feed) -> float:
    tomorrow = feed.now().astimezone(_PACIFIC).date() + timedelta(days=1)
    return (datetime.combine(tomorrow, time(), _PACIFIC) - feed.now()).total_seconds() + 1
