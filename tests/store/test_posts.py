import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from chunav_core.campaign import find_zone
from chunav_store import topics
from chunav_store.questions.browse import dropped_counts
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.schema.posts import posts as stored_posts
from chunav_store.writing import posts
from tests.support.posts import NOON, judged, post, write_batch


def counts(database, *by):
    found = trends(database, by, Selection(), find_zone("UTC"))
    return [(*trend.keys.values(), trend.posts, trend.flagged) for trend in found]


def test_only_new_posts_are_counted(database):
    assert write_batch(database, [judged(1, hate=True), judged(2), judged(2)]) == 2
    assert write_batch(database, [judged(1, hate=True), judged(3), judged(1, source="other")]) == 2
    assert counts(database) == [(4, 1)]


def test_writers_racing_on_the_same_posts_count_each_once(database):
    batch = [judged(n, hate=n % 4 == 0, minutes=n) for n in range(200)]
    orders = [random.Random(seed).sample(batch, len(batch)) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda order: write_batch(database, order), orders)) == 200
    assert counts(database) == [(200, 50)]


def test_a_failure_while_counting_stores_nothing(database, monkeypatch):
    monkeypatch.setattr(posts, "recount", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_batch(database, [judged(1)], {post(2): "advert"})
    monkeypatch.undo()
    assert dropped_counts(database, Selection()) == {}
    assert write_batch(database, [judged(1)]) == 1


def test_a_dropped_post_is_counted_once_and_no_longer_once_kept(database):
    for _ in range(2):
        write_batch(database, [], {post(1): "advert", post(2): "off_topic"})
    assert dropped_counts(database, Selection()) == {"advert": 1, "off_topic": 1}
    write_batch(database, [judged(1)])
    assert dropped_counts(database, Selection()) == {"off_topic": 1}


def test_a_post_comes_back_as_written_less_any_nul(database):
    in_india = NOON.astimezone(find_zone("IST"))
    text = "'); DROP TABLE posts; -- वोट\x00 🗳"
    write_batch(database, [judged(hate=True, text=text, created_at=in_india, state="IN-GA")])
    [row] = database.rows(stored_posts.select())
    assert (row.text, row.created_at) == (text.replace("\x00", ""), NOON)
    assert (row.state, row.target_scores["other"]) == ("IN-GA", 0.25)


def test_giving_topics_later_moves_each_count_once(database):
    write_batch(database, [judged(1, hate=True, actors=["bjp"]), judged(2), judged(3, topic=7)])
    waiting = topics.texts_awaiting_topic(database, 10)
    for _ in range(2):
        topics.give_topics(database, dict.fromkeys(waiting, 5))
    assert counts(database, "topic") == [(5, 2, 1), (7, 1, 0)]
    assert counts(database, "topic", "actor") == [(5, "bjp", 2, 1)]
    assert topics.texts_awaiting_topic(database, 10) == {}


def test_a_slower_topic_update_cannot_replace_a_newer_one(database):
    saved = [
        topics.save_model(database, topics.SavedModel(v, 0, b"x"), {1: [str(v)]})
        for v in (1, 2, 1, 2)
    ]
    assert saved == [True, True, False, False]
    assert topics.topic_words(database) == {1: ["2"]}
