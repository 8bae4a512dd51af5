import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.post import MAX_TEXT, Deletion
from chunav_ingest.records import pack, unpack
from tests.support.posts import post

POSTS = st.builds(
    post, st.integers(), st.text(min_size=1).filter(str.strip), author=st.none() | st.text()
)


@given(st.lists(POSTS | st.builds(Deletion)), st.integers(1, 120))
def test_packed_events_come_back_in_order(posts, repeats):
    unpacked = [unpack(record) for record in pack(posts * repeats)]
    assert [p for found, *_ in unpacked for p in found] == posts * repeats
    assert all(0 < len(found) <= 100 and not causes for found, causes, _ in unpacked)


def test_the_largest_posts_fit_a_brokers_limit():
    records = list(pack([post(n, "\x01" * MAX_TEXT) for n in range(3)]))
    assert len(records) == 3 and max(map(len, records)) < 1_000_000


@given(st.none() | st.binary())
def test_any_other_bytes_give_a_cause(record):
    posts, causes, remainder = unpack(record)
    assert not posts and causes and remainder == (record or b"")


def test_format_1_is_read():
    fields = {"source": "test", "id": "1", "text": "a", "created_at": "2024-04-19T06:30:00Z"}
    deleted = {"deleted": {"source": "test", "id": "2"}}
    record = json.dumps({"version": 1, "posts": [fields, deleted]}).encode()
    assert unpack(record)[:2] == ([post(1, "a"), Deletion(source="test", id="2")], [])


@pytest.mark.parametrize(
    "change", [{"text": " "}, {"created_at": "2024-04-19T06:30:00"}, {"id": 3}]
)
def test_one_bad_post_does_not_cost_its_neighbours(change):
    record = json.loads(next(pack([post(1), post(2)])))
    record["posts"][0] |= change
    posts, [cause], remainder = unpack(json.dumps(record).encode())
    assert posts == [post(2)] and cause.startswith("post 1:") and next(iter(change)) in cause
    assert json.loads(remainder) == {"version": 1, "posts": record["posts"][:1]}
