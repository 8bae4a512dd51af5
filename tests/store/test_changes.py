"""Edits and deletions."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from chunav_classifier import load_model
from chunav_core.campaign import find_zone, load_campaign
from chunav_core.post import Deletion, Post
from chunav_store.database import Database
from chunav_store.questions.browse import dropped_counts
from chunav_store.questions.listing import find_posts
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.schema.posts import posts
from chunav_store.writing.deletions import TOMBSTONE_LIFE, expire_tombstones
from chunav_store.writing.posts import JudgedPost, apply_batch, unseen
from chunav_store.writing.retention import purge
from chunav_stream.pipeline import Pipeline
from tests.support.contents import contents
from tests.support.posts import NOON, judged, post

LATER = NOON + timedelta(minutes=9)


def deletion(id):
    return Deletion(source="test", id=str(id))


def deliver(database, *events):
    """A bare Post is one that the filter dropped."""
    return apply_batch(
        database,
        [event for event in events if isinstance(event, JudgedPost)],
        {event: "off_topic" for event in events if isinstance(event, Post)},
        [event for event in events if isinstance(event, Deletion)],
    )


def stored(database, *columns):
    return [tuple(row) for row in database.rows(sa.select(*posts.c[columns]).order_by(posts.c.seq))]


def counts(database, *by):
    found = trends(database, by, Selection(), find_zone("UTC"))
    return [(*trend.keys.values(), trend.posts, trend.flagged) for trend in found]


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_edit_holds_the_text_and_the_counts(database, order):
    first = judged(1, text="old", hate=True, state="IN-GA", actors=["bjp"])
    edit = judged(1, text="new", state="IN-UP", actors=["aap"], edited_at=LATER)
    written = [deliver(database, version) for version in [first, edit][::order] * 2]
    assert written == [(1, 0), (0, order == 1), (0, 0), (0, 0)]
    assert stored(database, "text", "hate") == [("new", False)]
    assert counts(database, "state", "actor") == [("IN-UP", "aap", 1, 0)]


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_that_carries_only_its_own_time_does_not_move_the_post(database, order):
    edit = dict.fromkeys(("created_at", "edited_at"), NOON + timedelta(hours=3))
    firsts = [judged(1, actors=["bjp"]), post(2), judged(3)]
    edits = [judged(1, hate=True, actors=["bjp"], **edit), judged(2, **edit), post(3, **edit)]
    for versions in [firsts, edits][::order] * 2:
        deliver(database, *versions)
    assert stored(database, "created_at") == [(NOON,)] * 2
    assert [row[1:] for row in counts(database, "hour")] == [(2, 1)]
    assert dropped_counts(database, Selection(until=LATER)) == {"off_topic": 1}


def test_an_edit_that_was_filtered_and_now_is_kept_does_not_move_the_post(database):
    edit = dict.fromkeys(("created_at", "edited_at"), NOON + timedelta(hours=3))
    for version in (post(1), post(1, **edit), judged(1, **edit)):
        deliver(database, version)
    assert stored(database, "created_at") == [(NOON,)]


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_that_leaves_the_campaign_takes_the_post_with_it(database, order):
    for version in [judged(1, hate=True), post(1, "lunch", edited_at=LATER)][::order] * 2:
        deliver(database, version)
    assert counts(database) == [(0, 0)]
    assert dropped_counts(database, Selection()) == {"off_topic": 1}


@pytest.mark.parametrize("order", [1, -1])
def test_a_deletion_erases_a_post_and_its_reposts_text_but_no_count(database, order):
    original = judged(1, hate=True, author="a", location="Goa", geotag="Goa", url="link")
    repost = judged(2, hate=True, author="b", repost_of="1")
    for events in [[original, repost], [deletion(1)]][::order]:
        deliver(database, *events)
    deliver(database, original, repost, judged(1, hate=True, text="again", edited_at=LATER))
    assert stored(database, "text", "id", "author", "location", "geotag", "url", "repost_of") == [
        ("", "", None, None, None, None, None),
        ("", "2", "b", None, None, None, None),
    ]
    assert counts(database) == [(2, 2)]
    assert not any(
        p.text for p in find_posts(database, Selection(flagged=True), identities=True, limit=5)
    )


def test_only_tombstones_that_matched_nothing_expire(database):
    deliver(database, deletion(1), deletion(2), deletion(3))
    deliver(database, judged(1), judged(4, repost_of="2"))
    assert expire_tombstones(database) == 0
    assert expire_tombstones(database, datetime.now(UTC) + TOMBSTONE_LIFE) == 1
    deliver(database, judged(1, edited_at=LATER), judged(2), judged(3, text="kept"))
    assert stored(database, "text") == [("",), ("",), ("",), ("kept",)]


def invent_events(rng):
    words = [f"word{n}" for n in range(16)]
    for id in range(40):
        repost_of = rng.choice([None, str(rng.randrange(40))])
        for edit in range(rng.randint(1, 3)):
            version = judged(
                id,
                text=" ".join(rng.sample(words, 10)),
                hate=rng.choice([True, False, None]),
                state=rng.choice([None, "IN-UP"]),
                actors=rng.sample(["bjp", "aap", "sikhs"], rng.randrange(3)),
                author=f"a{id % 7}",
                repost_of=repost_of,
                minutes=edit * (id % 2) * 40,
                edited_at=NOON + timedelta(minutes=edit) if edit else None,
            )
            yield version.post if rng.random() < 0.15 else version
        if rng.random() < 0.25:
            yield deletion(id)


@pytest.mark.parametrize("seed", range(3))
def test_order_replays_and_racing_workers_change_nothing(database, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("chunav_store.writing.messages._MOST_FRESH", 100)
    rng = random.Random(seed)
    events = list(invent_events(rng))
    shuffled = rng.sample(events * 2, len(events) * 2)
    batches = [shuffled[start : start + 6] for start in range(0, len(shuffled), 6)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda batch: deliver(database, *batch), batches))
    with closing(Database(f"sqlite:///{tmp_path}/calm.db")) as calm:
        deliver(calm, *events)
        assert contents(database) == contents(calm)


def test_the_summary_names_edits_and_deletions_only_when_there_are_some(database):
    pipeline = Pipeline(database, load_campaign(), load_model("light"))
    plain = "duplicate 0, filtered 0, rejected 0"
    assert str(pipeline.process([post(1), post(2)])) == f"read 2, stored 2, {plain}"
    changes = [post(1, "Long queues to vote for the DMK", edited_at=LATER), deletion(2)]
    assert str(pipeline.process(changes)) == f"read 2, stored 0, {plain}, edits 1, deletions 1"
    assert stored(database, "actors") == [(["dmk"],), ([],)]


WHOLE = "Long queues & no water at the booth since morning, and nobody from the DMK has come"


@pytest.mark.parametrize(
    "cut",
    [
        "Long queues &amp; no water at the booth si…",
        "Long queues & no water at the booth… https://t.co/abc",
        "RT @asha: Long queues & no water at ...",
    ],
)
def test_a_whole_text_wins_over_one_cut_short(database, cut):
    short, whole = judged(1, text=cut), judged(1, text=WHOLE, hate=True)
    deliver(database, short)
    assert unseen(database, [short.post, whole.post]) == [whole.post]
    assert [deliver(database, one) for one in (whole, short, whole)] == [(0, 1), (0, 0), (0, 0)]
    assert (stored(database, "text"), counts(database)) == ([(WHOLE,)], [(1, 1)])
    assert unseen(database, [short.post, whole.post]) == []


def test_nothing_but_its_own_rest_replaces_a_text_that_trails_off(database):
    for text in ("Wait for it… https://t.co/abc", "Wait for it", "wait for it cleaned and longer"):
        deliver(database, judged(1, text=text))
    assert stored(database, "text") == [("Wait for it… https://t.co/abc",)]


def test_only_an_edit_made_after_a_purge_brings_text_back(database):
    deliver(database, judged(1))
    purge(database, LATER)
    deliver(database, judged(1, text="replayed", author="asha", edited_at=LATER))
    assert stored(database, "text", "id", "author") == [("", "", None)]
    deliver(database, judged(1, text="new", edited_at=datetime.now(UTC) + timedelta(minutes=1)))
    assert stored(database, "text") == [("new",)]
