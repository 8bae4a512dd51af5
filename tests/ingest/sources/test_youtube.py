from datetime import timedelta

import pytest

from chunav_core.errors import ChunavError
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.youtube import YouTube
from tests.support.platforms import new_feed
from tests.support.posts import NOON

VIDEO = "video000001"


def comment(id, minutes=0, edited=None):
    written, changed = (
        (NOON + timedelta(minutes=m)).isoformat() for m in (minutes, edited or minutes)
    )
    return {
        "id": id,
        "snippet": {"textDisplay": "Vote", "publishedAt": written, "updatedAt": changed},
    }


def thread(id, minutes=0, replies=0, edited=None):
    top = comment(id, minutes, edited)
    about = {"videoId": VIDEO, "topLevelComment": top, "totalReplyCount": replies}
    return {"id": id, "snippet": about}


def refusal(reason):
    return 403, {"error": {"errors": [{"reason": reason}]}}, {}


@pytest.fixture
def youtube(web, make, monkeypatch):
    def answer(request):
        assert request.query["key"] == "invented"
        if request.path == "/search":
            return {"items": [{"id": {"videoId": v}} for v in ("closed00000", VIDEO)]}
        if request.path == "/comments":
            return {"items": [comment(f"{request.query['parentId']}.1", 70)]}
        if request.query["videoId"] != VIDEO:
            return refusal("commentsDisabled")
        start = int(request.query.get("pageToken", 0))
        more = {"nextPageToken": str(start + 2)} if start + 2 < len(server.threads) else {}
        return {"items": server.threads[start : start + 2]} | more

    monkeypatch.setenv("CHUNAV_YOUTUBE_KEY", "invented")
    server = web(answer)
    server.threads = []
    usual = {"url": server.url, "videos": [VIDEO], "searches": []}
    server.source = lambda **settings: make(YouTube, **usual | settings)
    return server


def ids(feed):
    return [post.id for post in feed.take()[0]]


def test_it_pages_past_a_pinned_comment_and_stops_at_known_ones(youtube, feed, clock):
    old = [thread(f"old{n}", -9_000) for n in range(9)]
    youtube.threads = [thread("pinned", -9_000), thread("b", -10), {}, thread("a", -20), *old]
    source = youtube.source()
    source.poll(feed)
    assert ids(feed) == ["b", "a"] and len(youtube.requests) == 3
    clock.sleep(600)
    youtube.threads[1:1] = [thread(id, 9) for id in "edc"]
    source.poll(feed)
    assert ids(feed) == ["e", "d", "c"] and len(youtube.requests) == 6


def test_replies_and_edits_in_older_threads_are_found_within_the_hour(youtube, feed, clock):
    clock.sleep(3_600 * 12)
    youtube.threads = [thread(id, -60) for id in "dcba"]
    source = youtube.source()
    source.poll(feed)
    feed.take()
    youtube.threads[2:] = [thread("b", -60, replies=1), thread("a", -60, edited=30)]
    clock.sleep(3_600)
    source.poll(feed)
    _, reply, edit = feed.take()[0]
    assert reply.url == f"https://www.youtube.com/watch?v={VIDEO}&lc=b.1"
    assert (edit.id, edit.edited_at) == ("a", NOON + timedelta(minutes=30))


def test_search_finds_videos_and_a_restart_does_not_repeat_it(youtube, feed, clock):
    youtube.threads = [thread("a")]
    source = youtube.source(videos=[], searches=["chunav"])
    source.search(feed)
    source.poll(feed)
    assert ids(feed) == ["a"]
    youtube.requests.clear()
    assert source.search(new_feed(clock, feed.cursor)) == 3_600 and youtube.requests == []


def test_a_named_video_that_is_closed_is_reported_and_the_rest_are_read(youtube, feed):
    youtube.threads = [thread("a")]
    with pytest.raises(Trouble, match=r"closed00000.*commentsDisabled"):
        youtube.source(videos=["closed00000", VIDEO]).poll(feed)
    assert ids(feed) == ["a"]


def test_the_quota_is_spread_over_the_day_and_awaited_when_spent(youtube, feed):
    until_midnight = 30 * 60 + 1  # in California
    assert youtube.source(daily_units=5).poll(feed) == until_midnight / 4
    with pytest.raises(Trouble, match="daily_units"):
        youtube.source(daily_units=1).poll(feed)
    youtube.answer = lambda _: refusal("quotaExceeded")
    with pytest.raises(Trouble) as spent:
        youtube.source().poll(feed)
    assert spent.value.wait == until_midnight


def test_a_link_in_place_of_an_id_is_explained(youtube):
    with pytest.raises(ChunavError, match="not a video's id"):
        youtube.source(videos=["https://videos.example/watch?v=video000001"])
