"""Each source at its stated limits, and just past them."""

import json

import pytest

from chunav_core.post import MAX_TEXT
from chunav_ingest.sources.bluesky import Bluesky
from chunav_ingest.sources.mastodon import Mastodon
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.web import MAX_BYTES
from tests.ingest.sources.test_mastodon import NO_OTHER_TAGS, timeline
from tests.ingest.sources.test_x import line, listen, x  # noqa: F401
from tests.ingest.sources.test_youtube import thread, youtube  # noqa: F401
from tests.support.platforms import JETSTREAM, commit, status

LONGEST = "India votes #BiharElections ".ljust(MAX_TEXT, "a")
TEXTS = [LONGEST + "a", LONGEST]


def texts(feed):
    return [post.text for post in feed.take()[0]]


def test_bluesky_skips_a_long_post_and_hangs_up_on_a_large_frame(make, sockets, feed):
    padded = [json.dumps(commit(n, LONGEST)).ljust(MAX_BYTES + n) for n in (0, 1)]
    server = sockets(lambda *_: [commit(2, TEXTS[0]), *padded])
    with pytest.raises(Trouble, match="exceeds limit of 20000000 bytes"):
        make(Bluesky, url=server.url + JETSTREAM).stream(feed)
    assert texts(feed) == [LONGEST]
    assert server.requests[0].query["maxMessageSizeBytes"] == str(MAX_BYTES)


def test_x_skips_a_long_post_and_hangs_up_on_a_large_line(x, feed):  # noqa: F811
    padded = [line(n, text=LONGEST).strip().ljust(MAX_BYTES + n) + b"\n" for n in (0, 1)]
    posts, end = listen(x, feed, line(2, text=TEXTS[0]), *padded)
    assert [post.id for post in posts] == ["0"]
    assert "more than 20,000,000 bytes" in str(end)


def test_mastodon_skips_a_long_post(make, web, feed):
    server = web(timeline([status(n, text) for n, text in enumerate(TEXTS)]))
    source = make(Mastodon, NO_OTHER_TAGS, url=server.url, hashtags=["India"])
    source.poll(feed)
    assert (texts(feed), source.rejected) == ([LONGEST], 1)


def test_youtube_skips_a_long_comment(youtube, feed):  # noqa: F811
    youtube.threads = [thread("a"), thread("b")]
    for one, text in zip(youtube.threads, TEXTS, strict=True):
        one["snippet"]["topLevelComment"]["snippet"]["textDisplay"] = text
    youtube.source().poll(feed)
    assert texts(feed) == [LONGEST]
