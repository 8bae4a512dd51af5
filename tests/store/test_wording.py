from datetime import timedelta

import pytest

from chunav_core.errors import ChunavError
from chunav_store import topics
from chunav_store.questions import wording
from chunav_store.questions.selection import Selection
from tests.support.posts import NOON, judged, write_batch


def test_a_sample_is_everything_or_spread_by_volume(database):
    quiet = [judged(n, text="quiet", minutes=5 * n) for n in range(100)]
    busy = [judged(100 + n, text="busy", minutes=500 + n // 5) for n in range(400)]
    write_batch(database, quiet + busy)
    assert len({row.id for row in wording.sample(database, Selection(), 500, "id")}) == 500
    texts = [row.text for row in wording.sample(database, Selection(), 100, "text")]
    assert (texts.count("quiet"), texts.count("busy")) == (20, 80)
    assert wording.sample(database, Selection(state=("IN-GA",)), 100, "text") == []


def test_now_is_the_last_hour_of_the_selection_and_not_a_misdated_post(database):
    usual = [judged(n, text="queue", minutes=n) for n in range(300)]
    new = [judged(f"n{n}", text="queue ink #InkGate", minutes=280) for n in range(20)]
    write_batch(database, [*usual, *new, judged("later", minutes=60 * 24 * 365 * 70)])
    assert wording.rising_now(database, Selection()) == [
        ("#inkgate", 20, 80, 0, 240),
        ("ink", 20, 80, 0, 240),
    ]
    assert wording.rising_now(database, Selection(until=NOON + timedelta(hours=4))) == []


def test_examples_are_typical_and_distinct(database):
    texts = ["wheat mandi rates"] * 3 + ["something about wheat", "nice weather"]
    write_batch(database, [judged(n, text=text, topic=1) for n, text in enumerate(texts)])
    topic = topics.Topic(1, ["wheat", "mandi"])
    assert wording.topic_examples(database, topic, Selection(), 2) == texts[2:4]


def test_labels_and_ended_topics(database):
    topics.save_model(database, topics.SavedModel(1, 0, b""), {1: [*"abcd"], 2: ["e"]})
    topics.name_topics(database, {2: " Farm\nloans "})
    for wrong in ({2: "", 9: "x"}, {2: "x" * 81}, {2: "a\x00"}):
        with pytest.raises(ChunavError):
            topics.name_topics(database, wrong)
    topics.save_model(database, topics.SavedModel(2, 0, b""), {2: ["f"]})
    assert topics.topic_labels(database) == {1: "a, b, c", 2: "Farm loans"}
    assert [topic.current for topic in topics.all_topics(database)] == [False, True]
