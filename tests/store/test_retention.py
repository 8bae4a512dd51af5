from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path

from chunav_core.labels import ANSWERS
from chunav_core.settings.privacy import PrivacySettings
from chunav_store.questions.listing import find_posts
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.review.evidence import build_bundle
from chunav_store.review.reviews import reopen, submit, trail
from chunav_store.writing.retention import due, enforce_retention, purge
from tests.support.posts import NOON, write_batch
from tests.support.reviews import delete, scored, tables_with

DAY = timedelta(days=1)
SECRET = dict.fromkeys(("text", "author", "location", "geotag", "url"), "canary")


def texts(database):
    return {post.text for post in find_posts(database, Selection(), identities=True, limit=99)}


def counts(database):
    return trends(database, ("day", "state", "target", "actor"), Selection(), UTC)


def test_text_and_identities_go_from_every_table_and_stay_gone(database):
    old = [scored(f"canary{n}", n / 10, state="IN-BR", actors=["bjp"], **SECRET) for n in range(9)]
    write_batch(database, old)
    submit(database, reopen(database, "asha", 1), ANSWERS["Not hate"], "it says canary")
    before = counts(database)
    assert purge(database, NOON + DAY) == 9
    assert write_batch(database, old) == 0
    assert (tables_with(database, "canary"), counts(database)) == (set(), before)
    assert [review.reviewer for review in trail(database)] == ["asha"]
    assert purge(database, NOON + DAY) == 0
    if database.url.get_backend_name() == "sqlite":
        files = Path(database.url.database).parent.iterdir()
        assert not any(b"canary" in file.read_bytes() for file in files)


def test_evidence_and_newer_posts_are_kept_even_reposts_of_a_purged_one(database):
    write_batch(database, [scored(1, 0.9, text="held")])
    write_batch(database, [scored(2, 0.9, text="old")])
    write_batch(database, [scored(3, 0.9, text="repost", repost_of="2", created_at=NOON + 2 * DAY)])
    build_bundle(database, BytesIO(), by="asha", seqs=[1])
    assert due(database, NOON + DAY) == (1, 1)
    assert enforce_retention(database, PrivacySettings(0), NOON + 99 * DAY) == 0
    assert enforce_retention(database, PrivacySettings(2), NOON + 3 * DAY) == 1
    assert texts(database) == {"held", "", "repost"}


def test_neither_a_date_in_the_future_nor_a_deleted_original_escapes(database):
    future = datetime(2099, 1, 1, tzinfo=UTC)
    write_batch(database, [scored(1, 0.9, created_at=future, **SECRET)])
    write_batch(database, [scored(2, 0.9, repost_of="0", **SECRET)])
    delete(database, 0)
    assert purge(database, datetime.now(UTC) + DAY) == 2
    assert tables_with(database, "canary") == set()


def test_a_note_goes_with_its_deleted_post(database):
    write_batch(database, [scored(1, 0.9)])
    submit(database, reopen(database, "asha", 1), ANSWERS["Not hate"], "it says canary")
    delete(database, 1)
    assert trail(database)[0].note is None
    enforce_retention(database, PrivacySettings(0))
    assert tables_with(database, "canary") == set()
