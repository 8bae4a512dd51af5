import random
from contextlib import closing
from datetime import UTC, timedelta
from io import BytesIO
from zipfile import ZipFile

import msgspec
import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from chunav_core.labels import ANSWERS
from chunav_core.verdict import SEVERITIES, TARGETS
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.review.audit_words import statement
from chunav_store.review.audits import corrected_rates
from chunav_store.review.evidence import build_bundle
from chunav_store.review.reviews import reopen, submit, trail
from chunav_store.review.sampling import draw_audit
from chunav_store.schema.posts import posts
from chunav_store.writing.retention import purge
from chunav_store.writing.summaries import summarise
from chunav_store.writing.verdicts import outdated, rejudge
from tests.support.contents import contents
from tests.support.posts import NOON, judged, write_batch
from tests.support.reviews import answer_audit, delete

ALL = Selection()


def verdict(model, text):
    """The two models differ in everything that is counted."""
    pick = random.Random(model + text).choice
    made = judged(
        hate=pick([True, True, False, None]),
        target=pick(TARGETS),
        severity=pick(SEVERITIES),
        fake=pick([True, False]),
        language=pick(["hi", "ta"]),
    )
    return replace(made.judgement, model=model)


def store(database, model, ids=range(120), edit=0):
    def one(id):
        pick = random.Random(id).choice
        made = judged(
            id,
            text=f"message {id % 90} in version {edit}",
            minutes=pick(range(0, 3_000, 250)),
            state=pick([None, "IN-BR", "IN-TN"]),
            topic=pick([None, 1]),
            actors=pick([[], ["bjp"], ["aap", "sikhs"]]),
            edited_at=NOON + timedelta(minutes=edit) if edit else None,
        )
        return made._replace(judgement=verdict(model, made.post.text))

    write_batch(database, [one(id) for id in ids])


def to_b(database, selection=ALL, meanwhile=lambda: None):
    def judge(texts):
        meanwhile()
        return [verdict("b", text) for text in texts]

    return rejudge(database, selection, "b", judge, 7)


@pytest.fixture
def fresh(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/fresh.db")) as opened:
        yield opened


def test_every_table_ends_as_a_fresh_run_would_even_after_a_stop(database, fresh, monkeypatch):
    monkeypatch.setattr("chunav_store.writing.verdicts._LISTED_AT_ONCE", 25)
    store(database, "a")
    summarise(database)
    store(fresh, "b")
    assert contents(database) != contents(fresh)
    first = next(to_b(database))
    assert outdated(database, ALL, "b") == ({"a": 113}, 0)
    models = database.rows(sa.select(posts.c.model).order_by(posts.c.created_at, posts.c.seq))
    assert models == sorted(models)
    batches = [first, *to_b(database)]
    assert contents(database) == contents(fresh)
    assert list(to_b(database)) == []
    texts = [text for (text,) in database.rows(sa.select(posts.c.text))]
    flags = [(bool(verdict("a", text).hate), bool(verdict("b", text).hate)) for text in texts]
    totals = [sum(column) for column in zip(*batches, strict=True)]
    assert totals == [120, flags.count((False, True)), flags.count((True, False))]


def test_what_others_write_during_a_batch_stands(database, fresh):
    def others():
        if not contested:
            contested.append(True)
            store(database, "b", range(0, 120, 3), edit=1)
            store(database, "a", range(1, 60, 3), edit=1)
            delete(database, *range(2, 60, 3))
            store(database, "b", range(120, 130))
            list(to_b(database, Selection(state=("IN-BR",))))

    contested = []
    store(database, "a")
    list(to_b(database, meanwhile=others))
    list(to_b(database))
    store(fresh, "a", range(2, 60, 3))
    store(fresh, "b", range(130))
    store(fresh, "b", [*range(0, 120, 3), *range(1, 60, 3)], edit=1)
    delete(fresh, *range(2, 60, 3))
    assert contents(database) == contents(fresh)


def test_erased_posts_and_other_times_keep_their_verdicts(database):
    store(database, "a")
    purged = purge(database, NOON + timedelta(minutes=1))
    assert purged and outdated(database, ALL, "b") == ({"a": 120 - purged}, purged)
    until = NOON + timedelta(days=1)
    list(to_b(database, Selection(until=until)))
    for model, time, erased in database.rows(
        sa.select(*posts.c["model", "created_at", "deleted_at"])
    ):
        assert model == ("a" if erased or time >= until else "b")


def test_reviews_audits_and_evidence_keep_what_was_said_at_the_time(database):
    def filed():
        build_bundle(database, stream := BytesIO(), by="asha", seqs=[1])
        return msgspec.json.decode(ZipFile(stream).read("posts/1.json"))

    store(database, "a")
    submit(database, reopen(database, "asha", 1), ANSWERS["Not hate"])
    answer_audit(database, draw_audit(database, ALL, 100, "asha"), lambda text: "1" in text)
    [rate], reviews, record = corrected_rates(database), trail(database), filed()
    assert "has since changed" not in statement(database, rate, UTC)[-1]
    list(to_b(database))
    assert (corrected_rates(database), trail(database), filed()) == ([rate], reviews, record)
    assert "has since changed" in statement(database, rate, UTC)[-1]
    submit(database, reopen(database, "bala", 1), ANSWERS["Not hate"])
    record = filed()
    assert (record["verdict"]["model"], record["reviews"][-1]["model"]) == ("a", "b")
