"""No part of a handle or an address shows by the side door."""

import pytest

from chunav_core.labels import ANSWERS
from chunav_core.terms import terms
from chunav_store.alerts.alarming_posts import post_text
from chunav_store.questions.listing import count_posts
from chunav_store.questions.selection import Selection
from chunav_store.questions.wording import topic_examples
from chunav_store.review.reviews import reopen, submit, training_rows
from chunav_store.topics import Topic
from tests.support.posts import judged, write_batch

NAMES = "@ravi-asha @ravi.asha.social asha@example.org t.me/asha ＠asha @\u2068Ravi Asha\u2069"
TEXT = f"wheat {NAMES} mandi"


@pytest.fixture
def stored(database):
    write_batch(database, [judged(text=TEXT, topic=1)])
    return database


def test_a_topics_examples_have_pseudonyms(stored):
    [example] = topic_examples(stored, Topic(1, ["wheat"]), Selection(), 1)
    assert example.startswith("wheat @user-") and "asha" not in example.lower()


def test_an_alert_quotes_no_name(stored):
    assert post_text(stored, 1) == "wheat [handle] [handle] [email] [link] [handle] [handle] mandi"


def test_a_name_is_neither_a_topics_word_nor_found_by_search(stored):
    assert terms(TEXT) == ["wheat", "mandi"]
    assert [count_posts(stored, Selection(search=word)) for word in ("asha", "mandi")] == [0, 1]


def test_exported_reviews_name_nobody_unless_asked_to(stored):
    submit(stored, reopen(stored, "bala", 1), ANSWERS["Not hate"])
    assert [row["text"] for row in training_rows(stored)] == [f"wheat {'@user ' * 6}mandi"]
    assert [row["text"] for row in training_rows(stored, identities=True)] == [TEXT]
