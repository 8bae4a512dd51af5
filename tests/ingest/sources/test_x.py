import json
import threading
from datetime import timedelta

import pytest

from chunav_core.post import Deletion
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.x.source import X
from chunav_store.writing.posts import apply_batch
from tests.support.platforms import new_feed
from tests.support.posts import NOON, judged


def tweet(id, text="Queues to vote", **fields):
    return {"id": str(id), "text": text, "created_at": NOON.isoformat()} | fields


def line(id, includes=None, **fields):
    page = {"data": tweet(id, **fields), "includes": includes or {}}
    return json.dumps(page, ensure_ascii=False).encode() + b"\r\n"


@pytest.fixture
def x(web, make, monkeypatch):
    """The service, whose `source(**settings)` is a new client of it."""

    def answer(request):
        if not request.path.endswith("/rules"):
            return server.replies.pop(0)
        change = json.loads(request.body or "{}")
        gone = change.get("delete", {}).get("ids", ())
        server.rules = [rule for rule in server.rules if rule["id"] not in gone]
        server.rules += [rule | {"id": rule["value"]} for rule in change.get("add", ())]
        if any(rule["value"] == "lang:hi" for rule in server.rules):
            return {"errors": [{"title": "UnprocessableEntity", "details": ["stands alone"]}]}
        return {"data": server.rules} if server.rules else {"meta": {"result_count": 0}}

    monkeypatch.setenv("CHUNAV_X_TOKEN", "invented")
    server = web(answer)
    server.rules, server.replies = [], []
    server.source = lambda **settings: make(X, **{"url": server.url, "rules": ["a"]} | settings)
    return server


def listen(x, feed, *chunks, **settings):
    x.replies = [iter(chunks)]
    with pytest.raises(Trouble) as end:
        x.source(**settings).stream(feed)
    return feed.take()[0], end.value


def test_rules_follow_the_campaign_and_others_rules_stay(x, feed):
    x.rules = [{"id": "1", "value": "old", "tag": "chunav"}, {"id": "2", "value": "theirs"}]
    listen(x, feed, rules=["a", "b"])
    assert [rule["value"] for rule in x.rules] == ["theirs", "a", "b"]
    assert x.requests[-1].headers["Authorization"] == "Bearer invented"
    assert "stands alone" in str(listen(x, feed, rules=["lang:hi"])[1])


def test_the_stream_gives_full_texts_past_heartbeats_and_malformed_lines(x, feed):
    long = tweet(1, "cut", note_tweet={"text": "वोट\u2028" * 100})
    repost = line(2, {"tweets": [long]}, referenced_tweets=[{"type": "retweeted", "id": "1"}])
    goodbye = b'{"errors": [{"title": "operational-disconnect"}]}\r\n'
    chunks = [b"\r\n", b'{"data": {\r\n', b"[1]\r\n", repost[:300], repost[300:], goodbye, line(3)]
    [post], end = listen(x, feed, *chunks)
    assert (post.text, post.repost_of) == ("वोट\u2028" * 100, "1")
    assert "operational-disconnect" in str(end)


def test_silence_ends_the_stream(x, feed, monkeypatch):
    monkeypatch.setattr("chunav_ingest.sources.web.SILENCE_SECONDS", 0.5)
    over = threading.Event()
    x.replies = [(over.wait() and b"" for _ in range(1))]
    with pytest.raises(Trouble, match="went silent"):
        x.source().stream(feed)
    over.set()


def test_search_fills_a_break_page_by_page_across_a_restart(x, feed, clock):
    listen(x, feed, line(1))
    clock.sleep(600)
    listen(x, feed, b"\r\n")
    clock.sleep(60)
    x.replies = [
        {"data": [tweet(4), {"id": "5"}], "meta": {"next_token": "n1"}},
        (
            429,
            {},
            {"x-rate-limit-remaining": "0", "x-rate-limit-reset": f"{NOON.timestamp() + 900:.0f}"},
        ),
        {"meta": {"result_count": 0, "next_token": "n2"}},
        {"data": [tweet(2)], "meta": {}},
        {"meta": {"result_count": 0}},
    ]
    x.requests.clear()
    x.source(rules=["a", "b"]).fill_gap(feed)
    source, again = x.source(rules=["a", "b"]), new_feed(clock, feed.cursor)
    with pytest.raises(Trouble) as limited:
        source.fill_gap(again)
    assert limited.value.wait == 241
    for _ in range(5):
        source.fill_gap(again)
    assert [post.id for post in feed.take()[0] + again.take()[0]] == ["4", "2"]
    asked = [(r.query["query"], r.query.get("next_token")) for r in x.requests]
    assert asked == [("a", None), ("a", "n1"), ("a", "n1"), ("a", "n2"), ("b", None)]
    windows = {(r.query["start_time"], r.query["end_time"]) for r in x.requests}
    assert windows == {("2024-04-19T06:29:30Z", "2024-04-19T06:40:01Z")}
    assert sorted(again.cursor) == ["heard", "reads"]


def test_the_budget_outlives_a_restart_and_ends_with_the_month(x, feed, clock):
    posts, end = listen(x, feed, *map(line, range(1, 9)), monthly_reads=3)
    assert len(posts) == 3 and "spent until 01 May" in str(end)
    x.requests.clear()
    assert listen(x, again := new_feed(clock, feed.cursor), line(4), monthly_reads=3)[0] == []
    assert x.requests == []
    clock.sleep(end.wait)
    assert len(listen(x, again, line(4), monthly_reads=3)[0]) == 1
    assert sorted(again.cursor) == ["heard", "reads"]


def test_compliance_deletes_what_x_says_is_gone(x, feed, sqlite, clock):
    apply_batch(sqlite, [judged(1, source="x"), judged(2, source="x"), judged(3)], {}, [])
    job = {"id": "9", "upload_url": f"{x.url}/up?signed", "download_url": f"{x.url}/down?signed"}
    x.replies = [
        {"data": job},
        b"",
        {"data": job | {"status": "in_progress"}},
        {"data": job | {"status": "complete"}},
        b'{"id": "2", "action": "delete", "reason": "suspended"}\n\n',
    ]
    check = x.source().tasks()[2]
    for _ in range(4):
        check(feed)
        assert "signed" not in str(feed.cursor)
    assert feed.take()[0] == [Deletion(source="x", id="2")]
    _, upload, _, _, download = x.requests
    assert upload.body == b"1\n2"
    assert "Authorization" not in upload.headers and "Authorization" not in download.headers
    assert check(feed) == timedelta(hours=12).total_seconds()


def test_a_heartbeat_read_late_does_not_hide_a_break(x, feed, clock, monkeypatch):
    put = feed.put

    def held_up(*what):
        put(*what)
        clock.sleep(600)

    monkeypatch.setattr(feed, "put", held_up)
    listen(x, feed, line(1), b"\r\n")
    listen(x, feed, b"\r\n")
    [gap] = (value for key, value in feed.cursor.items() if key.startswith("gap:"))
    assert gap["start"] <= NOON.timestamp()
