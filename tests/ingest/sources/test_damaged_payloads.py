"""Whatever a platform or a broker hands over, the posts around it arrive."""

import json
import random

import pytest
from hypothesis import given, settings

from chunav_core.post import Deletion
from chunav_ingest.formats.x_v2 import posts_of
from chunav_ingest.records import pack, unpack
from chunav_ingest.sources.bluesky import Bluesky
from chunav_ingest.sources.mastodon import Mastodon
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.web import decode
from tests.ingest.test_exports import PAGE
from tests.support.fuzz import RANDOM, altered, damaged
from tests.support.platforms import JETSTREAM, commit, status

TEXT = "Long queues in Patna #BiharElections"


def assert_sound(events):
    """A field of the wrong type would not come back."""
    assert [event for record in pack(events) for event in unpack(record).events] == events


@settings(max_examples=200)
@given(RANDOM)
def test_each_entry_of_a_record_is_an_event_or_has_a_cause(random):
    [record] = pack([*posts_of(PAGE), Deletion(source="x", id="1"), *posts_of(PAGE)])
    entries = [altered(entry, random) for entry in json.loads(record)["posts"]]
    encoded = json.dumps({"version": 1, "posts": entries}, ensure_ascii=False)
    events, causes, _ = unpack(encoded.replace("NaN", "0").encode(errors="replace"))
    assert len(events) + len(causes) == len(entries)
    assert_sound(events + unpack(damaged(record, random)).events)


@settings(max_examples=200)
@given(RANDOM)
def test_each_item_of_xs_page_is_a_post_or_has_a_cause(random):
    page = {
        "data": [altered(PAGE["data"][0], random)],
        "includes": altered(PAGE["includes"], random),
    }
    causes = []
    posts = list(
        posts_of(
            decode(json.dumps(page).replace("NaN", "0")), lambda _, cause: causes.append(cause)
        )
    )
    assert len(posts) + len(causes) == 1
    assert_sound(posts)


def test_damaged_frames_of_jetstream_cost_no_other(make, sockets, feed):
    seeded, record = random.Random(0), {"text": TEXT, "tags": ["vote"], "langs": ["en"]}
    frames = [altered(commit(n, record), seeded) for n in range(500)]
    server = sockets(lambda *_: [*frames, commit("last", TEXT)])
    with pytest.raises(Trouble):
        make(Bluesky, url=server.url + JETSTREAM).stream(feed)
    events = feed.take()[0]
    assert events[-1].id.endswith("/last")
    assert_sound(events)


def test_damaged_statuses_of_mastodon_cost_no_other(make, web, feed):
    seeded = random.Random(0)
    statuses = [altered(status(n), seeded) for n in range(500)]
    source = make(Mastodon, url=web(lambda _: []).url)
    page = decode(json.dumps([*statuses, status("last")]).replace("NaN", "0"))
    posts = source._posts(feed, page)
    assert posts[-1].id.endswith("/last")
    assert_sound(posts)
