import json
from datetime import timedelta
from unittest.mock import Mock

import pytest

from chunav_core.campaign import find_zone
from chunav_ingest.files import PostFile
from chunav_ingest.sources.mastodon import Mastodon
from chunav_ingest.sources.source import Trouble
from chunav_store.database import DatabaseUnavailable
from tests.store.test_changes import deliver, stored
from tests.support.platforms import new_feed, status, write_campaign
from tests.support.posts import NOON, judged

NO_OTHER_TAGS = "[filter]\nhashtags = []\nstate_hashtags = false\n"
TEXT = "<p>India votes</p>"


def timeline(statuses):
    def answer(request):
        low, high = int(request.query.get("min_id", -1)), int(request.query.get("max_id", 10**9))
        found = [s for s in statuses if low < int(s["id"]) < high]
        return (found[:40] if "min_id" in request.query else found[-40:])[::-1]

    return answer


@pytest.fixture
def source(make):
    return lambda server, tags=("India",): make(
        Mastodon, NO_OTHER_TAGS, url=server.url, hashtags=list(tags)
    )


def numbers(feed):
    return sorted(int(post.id.rpartition("/")[2]) for post in feed.take()[0])


def test_it_reads_a_day_back_then_walks_forward_missing_nothing(source, web, feed, clock):
    statuses = [status(n, TEXT, NOON - timedelta(days=2 if n < 10 else 0)) for n in range(1, 70)]
    server = web(timeline(statuses))
    source(server).poll(feed)
    assert numbers(feed) == list(range(10, 70))
    statuses += [status(n, TEXT) for n in range(70, 200)]
    source(server).poll(again := new_feed(clock, feed.cursor))
    assert numbers(again) == list(range(70, 200))


def test_html_becomes_the_text_that_a_reader_sees(source, web, feed):
    html = '<p>Vote &amp; go<br>home</p><p><a href="/t">#<span>India</span></a> &lt;3</p>'
    boost = status(3, "", reblog=status(1, TEXT))
    page = [boost, status(2, html, spoiler_text="Politics"), {"id": "1"}, None, status(0, "Cats")]
    source(web(lambda r: [] if "max_id" in r.query else page)).poll(feed)
    shared, post = feed.take()[0]
    assert post.text == "Politics\nVote & go\nhome\n#India <3"
    assert (shared.text, shared.repost_of[-2:]) == ("India votes", "/1")


def test_an_unknown_or_failing_tag_does_not_hide_the_next(source, web, feed):
    codes = {"a": 404, "b": 500}
    good = timeline([status(1, TEXT)])
    server = web(lambda r: (codes[r.path[-1]], {}, {}) if r.path[-1] in codes else good(r))
    with pytest.raises(Trouble, match="500"):
        source(server, "abc").poll(feed)
    assert numbers(feed) == [1]


def test_a_used_up_rate_limit_is_waited_out(source, web, feed, clock):
    reset = (NOON + timedelta(seconds=200)).isoformat()
    server = web(lambda _: (200, [], {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}))
    source(server, "ab").poll(feed)
    assert clock.naps == [201]


def test_with_a_token_the_stream_brings_edits_and_deletions(
    source, web, sockets, feed, monkeypatch
):
    def talk(_, connection):
        assert json.loads(connection.recv())["tag"] == "india"
        edit = status(7, TEXT, edited_at=NOON.isoformat())
        yield {"event": "update", "payload": "{"}
        yield {"event": "status.update", "payload": json.dumps(edit)}
        yield {"event": "delete", "payload": "7"}

    monkeypatch.setenv("CHUNAV_MASTODON_TOKEN", "invented")
    streaming = sockets(talk)
    with pytest.raises(Trouble):
        source(web(lambda _: {"configuration": {"urls": {"streaming": streaming.url}}})).stream(
            feed
        )
    edit, gone = feed.take()[0]
    assert edit.edited_at == NOON and gone.id.endswith("/7")
    assert streaming.requests[0].headers["Authorization"] == "Bearer invented"


def test_a_post_seen_live_and_in_a_file_is_one_and_a_deletion_finds_it(
    database, web, feed, tmp_path
):
    here = status(7, TEXT)
    (saved := tmp_path / "elsewhere.json").write_text(json.dumps([here | {"id": "99"}]))
    settings = {"url": web(timeline([here])).url, "hashtags": ["India"]}
    campaign = write_campaign(tmp_path, NO_OTHER_TAGS, mastodon=settings)
    Mastodon(campaign, database).poll(feed)
    for post in [*PostFile(saved, find_zone("UTC")), *feed.take()[0]]:
        deliver(database, judged()._replace(post=post))
    assert stored(database, "text") == [("India votes",)]
    deliver(database, Mastodon(campaign, database)._deletion("7"))
    assert stored(database, "text", "id") == [("", "")]


def test_a_deletion_that_overtakes_its_post_finds_it_too(database, web, feed, tmp_path):
    settings = {"url": web(timeline([status(7, TEXT)])).url, "hashtags": ["India"]}
    mastodon = Mastodon(write_campaign(tmp_path, NO_OTHER_TAGS, mastodon=settings), database)
    deliver(database, mastodon._deletion("7"))
    mastodon.poll(feed)
    deliver(database, *(judged()._replace(post=post) for post in feed.take()[0]))
    assert stored(database, "text", "id") == [("", "")]


def test_an_outage_of_the_database_is_waited_out(source, web, feed, clock, monkeypatch):
    failing_once = Mock(side_effect=[DatabaseUnavailable("down"), None, None])
    monkeypatch.setattr("chunav_ingest.sources.mastodon.add_aliases", failing_once)
    source(web(timeline([status(1, TEXT)]))).poll(feed)
    assert (numbers(feed), clock.naps) == ([1], [1])


@pytest.mark.parametrize("reply", [(404, b"", {}), b"<html>Welcome</html>", {"page": 1}])
def test_a_server_that_is_not_mastodon_is_reported(source, web, feed, reply):
    with pytest.raises(Trouble, match=r"127\.0\.0\.1"):
        source(web(lambda _: reply)).poll(feed)


def test_a_hashtag_that_keeps_failing_starves_no_other(web, source, feed):
    answer = timeline([status(1)])
    server = web(lambda request: (503, {}, {}) if request.path.endswith("/a") else answer(request))
    mastodon = source(server, ["a", "b"])
    for _ in range(2):
        with pytest.raises(Trouble, match="503"):
            mastodon.poll(feed)
    assert numbers(feed) == [1]
