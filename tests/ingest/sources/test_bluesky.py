import json
from datetime import timedelta

import pytest

from chunav_core.campaign import find_zone
from chunav_core.post import Deletion
from chunav_ingest.files import PostFile
from chunav_ingest.sources.bluesky import Bluesky
from chunav_ingest.sources.source import Trouble
from chunav_store.writing.posts import apply_batch
from tests.support.platforms import JETSTREAM, as_version_1, commit, new_feed
from tests.support.posts import NOON, judged

TEXT = "Long queues in Patna #BiharElections"
FIRST = "at://did:plc:asha/app.bsky.feed.post/1"


@pytest.fixture
def read(make, sockets, feed, clock):
    clock.time += timedelta(hours=1)

    def events(frames, path=JETSTREAM, into=feed):
        read_server = events.server = sockets(lambda *_: frames)
        with pytest.raises(Trouble) as events.end:
            make(Bluesky, url=read_server.url + path).stream(into)
        return into.take()[0]

    return events


def account(status, did="did:plc:asha"):
    frame = commit(0, did=did)
    about = {"$type": "#account", "did": did, "time": frame["payload"]["time"]}
    return frame | {"payload": about | {"account": {"active": False, "status": status}}}


def test_only_the_campaigns_posts_pass_and_malformed_frames_cost_nothing(read):
    junk = ["{", "[]", "null", b"\xff", {"payload": 3}, commit(9, {"text": 5}), "[" * 100_000]
    [post] = read([*junk, commit(2, "My cat is asleep"), commit(1, TEXT + "\ud83d")])
    assert (post.id, post.text, post.created_at) == (FIRST, TEXT, NOON)
    assert post.url == "https://bsky.app/profile/did:plc:asha/post/1"
    assert read.server.requests[0].query["collections"][0] == "app.bsky.feed.post"


def test_only_a_posts_first_hundred_tags_are_read(read):
    [post] = read([commit(1, {"text": TEXT, "tags": [f"t{n}" for n in range(50_000)]})])
    assert post.text.endswith(" #t98 #t99")


def test_version_one_is_read_too(read):
    change = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "1"}
    record = {"text": "Long queues", "tags": ["BiharElections"]}
    frame = {"did": "did:plc:asha", "time_us": int(NOON.timestamp() * 1e6), "kind": "commit"}
    [post] = read([frame | {"commit": change | {"record": record}}], "/subscribe")
    assert (post.text, post.created_at) == ("Long queues #BiharElections", NOON)
    assert "wantedCollections" in read.server.requests[0].query


def test_it_resumes_just_before_the_last_frame_even_an_off_topic_one(read, feed, clock):
    read([commit(1, TEXT), commit(2, "My cat is asleep", seconds=60)])
    assert "cursor" not in read.server.requests[0].query
    read([], into=new_feed(clock, feed.cursor))
    assert int(read.server.requests[0].query["cursor"]) == (NOON.timestamp() + 55) * 1e6


def test_reposts_edits_and_deletions(read):
    repost = {"subject": {"uri": FIRST}}
    _, shared, edit, gone = read(
        [
            commit(1, TEXT),
            commit(5, repost, kind="repost", did="did:plc:ravi"),
            commit(1, "Never mind", seconds=9, operation="update"),
            commit(1),
            commit(6, repost, kind="repost", did="did:plc:ravi"),
        ]
    )
    assert (shared.text, shared.repost_of, shared.author) == (TEXT, FIRST, "did:plc:ravi")
    assert (edit.id, edit.edited_at) == (FIRST, NOON + timedelta(seconds=9))
    assert gone == Deletion(source="bluesky", id=FIRST)


def test_after_a_restart_reposts_have_their_text_and_a_closed_account_is_purged(read, sqlite):
    apply_batch(sqlite, [judged(FIRST, source="bluesky", text=TEXT, author="did:plc:asha")], {}, [])
    repost = commit(5, {"subject": {"uri": FIRST}}, kind="repost", did="did:plc:ravi")
    shared, gone = read([account("throttled"), repost, account("deleted", "x"), account("deleted")])
    assert shared.text == TEXT
    assert gone == Deletion(source="bluesky", id=FIRST)


def test_an_error_frame_ends_the_connection(read):
    assert read([{"$type": "error", "error": "ConsumerTooSlow"}, commit(1, TEXT)]) == []
    assert "ConsumerTooSlow" in str(read.end.value)


def test_silence_ends_the_connection(make, sockets, feed, monkeypatch):
    monkeypatch.setattr("chunav_ingest.sources.web.SILENCE_SECONDS", 0.05)
    server = sockets(lambda _, connection: [connection.recv()])
    with pytest.raises(Trouble, match="went silent"):
        make(Bluesky, url=server.url + JETSTREAM).stream(feed)


@pytest.mark.parametrize("version", [dict, as_version_1])
def test_a_saved_capture_gives_what_the_stream_gave(read, tmp_path, version):
    edit = {"text": "Short queues", "tags": ["BiharElections"]}
    frames = [commit(1, TEXT), commit(1, edit, seconds=600.123457, operation="update"), commit(1)]
    frames = list(map(version, frames))
    (saved := tmp_path / "capture.jsonl").write_text("\n".join(map(json.dumps, frames)))
    _, edited, _ = live = read(frames)
    assert (edited.text, edited.edited_at) == ("Short queues #BiharElections", edited.created_at)
    assert list(PostFile(saved, find_zone("UTC"))) == live
