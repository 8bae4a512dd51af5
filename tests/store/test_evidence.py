import json
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from chunav_core.errors import ChunavError
from chunav_core.labels import ANSWERS
from chunav_core.post import UNDATED
from chunav_store.review.evidence import build_bundle, list_bundles, posts_named, release
from chunav_store.review.reviews import reopen, submit
from chunav_store.writing.retention import purge
from tests.support.posts import NOON, write_batch
from tests.support.reviews import delete, scored, tables_with

TEXT = "<script>alert(1)</script> நாய்\r\n canary  "
LINK = "https://example.org/a/1"


def bundle(database, *ids):
    stream = BytesIO()
    build_bundle(database, stream, by="asha", seqs=posts_named(database, ids))
    with ZipFile(stream) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(autouse=True)
def stored(database):
    write_batch(database, [scored("a1", 0.9, text=TEXT, author="handle7", url=LINK)])
    write_batch(database, [scored("a2", 0.9)])


def test_it_has_the_exact_text_the_link_times_in_ist_the_model_and_the_review(database):
    submit(database, reopen(database, "bala", 1), ANSWERS["Identity hate"], "<b>slur</b>")
    files = bundle(database, LINK)
    record = json.loads(files["posts/1.json"])
    assert files["posts/1.txt"] == TEXT.encode()
    assert (record["url"], record["author"]) == (LINK, "handle7")
    assert record["created_at"] == "2024-04-19T12:00:00+05:30"
    assert record["verdict"]["model"] == "test-1"
    assert [(r["reviewer"], r["outcome"]) for r in record["reviews"]] == [("bala", "corrected")]
    assert b"<script>" not in files["report.html"] and b"<b>slur" not in files["report.html"]


def test_it_outlives_an_edit_a_deletion_and_a_purge_until_released(database):
    bundle(database, "a1")
    write_batch(database, [scored("a1", 0.1, text="sorry", edited_at=NOON + timedelta(1))])
    assert bundle(database, "a1")["posts/1-v2.txt"] == b"sorry"
    delete(database, "a1")
    purge(database, datetime.now(UTC))
    files = bundle(database, "a1")
    assert files["posts/1.txt"] == TEXT.encode()
    assert json.loads(files["posts/1.json"])["deleted_at"].endswith("+05:30")
    for made in list_bundles(database):
        assert tables_with(database, "canary", "handle7") == {"snapshots"}
        release(database, made.id, "asha")
    assert tables_with(database, "canary", "handle7") == set()


def test_the_time_of_an_import_is_not_given_as_that_of_the_post(database):
    write_batch(database, [scored("a3", 0.9, source=UNDATED)])
    assert json.loads(bundle(database, "a3")["posts/3.json"])["created_at"] is None


@pytest.mark.parametrize("seq", [2, 99, -1, 2**70])
def test_a_chosen_post_that_cannot_be_had_is_an_error(database, seq):
    delete(database, "a2")
    with pytest.raises(ChunavError, match=f"post {seq} is not stored, or was erased"):
        build_bundle(database, BytesIO(), by="asha", seqs=[1, seq])
    assert list_bundles(database) == []


def test_an_id_must_fit_one_post(database):
    write_batch(database, [scored("a2", 0.9, source="other")])
    delete(database, "a1")
    for name, cause in (("a2", "fits posts 2, 3"), ("zz", "fits no"), ("", "fits no")):
        with pytest.raises(ChunavError, match=cause):
            posts_named(database, [name])
