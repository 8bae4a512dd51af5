"""Reviews, audits, evidence, the brief and purge, from the command line."""

import json
from contextlib import closing
from zipfile import ZipFile

import pytest

from chunav.labelled import read_examples
from chunav_core.labels import ANSWERS
from chunav_store.database import Database
from chunav_store.review.reviews import reopen, submit
from tests.support.posts import post, write_batch, write_posts
from tests.support.reviews import answer_audit, scored, tables_with

TEXT = '@someone "they",\nare नालायक'


@pytest.fixture
def store(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        yield database


@pytest.mark.parametrize("name", ["labels.jsonl", "labels.CSV"])
def test_training_reads_the_exported_reviews(chunav, store, name):
    write_batch(store, [scored(1, 0.9, "high", text=TEXT), scored(2, 0.9)])
    first = reopen(store, "asha", 1)
    submit(store, first, first.verdict)
    submit(store, reopen(store, "asha", 2), ANSWERS["Not hate"])
    chunav("review", "export", "--output", name)
    examples = read_examples([chunav.folder / name])
    assert len(examples) == 2
    assert examples.texts[0].endswith("नालायक")


def test_an_audit_from_its_draw_to_its_rate(chunav, store):
    write_batch(store, [scored(n, 0.9 if n < 8 else 0.1, text=str(n)) for n in range(40)])
    assert "no audit yet" in chunav.fails("audit", "rate")
    assert chunav("audit", "draw", "--language", "english", "--by", "asha").stdout == "1\n"
    answer_audit(store, 1, lambda text: int(text) < 2)
    done = chunav("audit", "rate", "--format", "jsonl")
    overall = json.loads(done.stdout.splitlines()[0])
    assert (overall["flagged_rate"], overall["rate"]) == pytest.approx((0.2, 0.05))
    assert "An estimated 5.0%" in done.stderr


def test_a_rewritten_bundle_is_caught_by_its_fingerprint(chunav, store):
    write_batch(store, [scored("a1", 0.9)])
    create = ("evidence", "create", "--by", "asha", "--output")
    assert "fits no stored post" in chunav.fails(*create, "e.zip", "--id", "zz")
    fingerprint = chunav(*create, "e.zip", "--id", "a1").stdout.strip()
    assert "exists" in chunav.fails(*create, "e.zip", "--bundle", "1")
    verify = ("evidence", "verify", "--fingerprint", fingerprint.upper())
    assert "does not prove" in chunav(*verify, "e.zip").stdout

    with ZipFile(chunav.folder / "e.zip") as archive:
        archive.extractall(chunav.folder / "e")
    (chunav.folder / "e/posts/1.txt").unlink()
    failed = chunav(*verify, "e", check=False)
    assert (failed.returncode, failed.stdout) == (1, "missing: posts/1.txt\n")
    manifest = json.loads((chunav.folder / "e/manifest.json").read_text())
    del manifest["files"]["posts/1.txt"]
    (chunav.folder / "e/manifest.json").write_text(json.dumps(manifest))
    assert "is not that bundle" in chunav.fails(*verify, "e")


def test_importing_a_purged_file_again_restores_nothing(chunav, store):
    posts = [post(n, f"canary{n} is in the queue to vote", author="canary") for n in range(3)]
    run = ("run", write_posts(chunav.folder / "posts.csv", posts), "--no-filter")
    chunav(*run)
    counts = chunav("query", "--format", "csv").stdout
    assert "retention_days" in chunav.fails("purge")
    assert "would erase 3 posts" in chunav("purge", "--days", "30", "--dry-run").stderr
    assert "erased 3 posts" in chunav("purge", "--before", "20 April 2024", "--yes").stderr
    chunav(*run)
    assert tables_with(store, "canary") == set()
    assert chunav("query", "--format", "csv").stdout == counts
    chunav("brief")
    assert "of the 3 posts" in (chunav.folder / "brief-2024-04-19.html").read_text()
