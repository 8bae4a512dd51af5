from datetime import timedelta

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.errors import ChunavError
from chunav_core.post import Deletion
from chunav_store.questions import listing
from chunav_store.questions.listing import count_posts, find_posts
from chunav_store.questions.selection import Selection
from chunav_store.writing.posts import apply_batch
from tests.support.posts import NOON, judged, write_batch

TEXTS = [
    "Booth capturing in Patna, says @ravi_k https://example.org/secret #Bihar_Votes",
    "Capturing the booth's mood: 100% VOTERS 🐷",
    "किसानों को ज\u093cमीन और चुनाव",
    "कि सान हिन्दू",
    "தேர்தலில் திமுகவின் வெற்றி",
    "மாநிலத்தில் chunaav hai",
]
FOUND = {
    "BOOTH capturing": {0, 1},
    '"booth capturing"': {0},
    "“booth capturing”": {0},
    "vote": {0, 1},
    '"vote"': set(),
    "oters": set(),
    "booth -patna": {1},
    "patna OR chunaav OR चुनाव": {0, 2, 5},
    "#bihar": {0},
    "100%": {1},
    "🐷": {1},
    "ravi": set(),
    "secret": set(),
    "किसान": {2},
    "कि": {3},
    "जमीन": {2},
    "\u095bमीन": {2},
    "हिंदू": {3},
    "தேர்தல்": {4},
    "திமுக": {4},
    "மாநிலம்": {5},
    "'; DROP TABLE posts; --": set(),
}


def search(database, typed):
    found = find_posts(database, Selection(search=typed), identities=True, limit=50)
    assert count_posts(database, Selection(search=typed)) == len(found)
    return {int(post.id) for post in found}


@pytest.fixture
def written(database):
    write_batch(database, [judged(n, text=text, minutes=n) for n, text in enumerate(TEXTS)])
    return database


def test_search_reads_all_three_scripts(written):
    assert {typed: search(written, typed) for typed in FOUND} == FOUND


def test_an_old_post_is_found_behind_newer_ones(written, monkeypatch):
    monkeypatch.setattr(listing, "_SEARCHED_FIRST", 2)
    assert search(written, "patna") == {0}
    assert count_posts(written, Selection(search="booth"), most=1) == 1


def test_search_forgets_what_is_edited_or_deleted(written):
    edit = judged(0, text="All calm in Gaya", edited_at=NOON + timedelta(hours=1))
    apply_batch(written, [edit], {}, [Deletion(source="test", id="1")])
    assert (search(written, "booth"), search(written, "gaya")) == (set(), {0})
    assert written.rows(sa.text("SELECT words FROM posts WHERE text = ''")) == [("",)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("@ravi_k", "handles"), ("-booth", "needs a word"), ("%", "needs a word"), ("a" * 501, "500")],
)
def test_a_search_that_cannot_be_answered_says_why(typed, cause):
    with pytest.raises(ChunavError, match=cause):
        Selection(search=typed).on_posts()


@given(st.text(max_size=20))
def test_any_text_finds_itself_or_is_refused(database, text):
    quoted = '"{}"'.format(text.translate(dict.fromkeys(map(ord, '"“”'), " ")))
    write_batch(database, [judged(repr(text), text=f". {quoted[1:-1]}")])
    try:
        found = find_posts(database, Selection(search=quoted), identities=True, limit=1000)
    except ChunavError as error:
        assert "needs a word" in str(error) or "handles" in str(error)
    else:
        assert repr(text) in [post.id for post in found]
