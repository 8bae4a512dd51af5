"""A post's fault costs that post. No other fault costs any."""

from functools import partial

import pytest
import sqlalchemy as sa

from chunav_classifier import load_model
from chunav_core.campaign import load_campaign
from chunav_store.database import DatabaseUnavailable
from chunav_store.schema.posts import posts
from chunav_stream import guarded
from chunav_stream.failed_posts import keep_in_file, retry_kept
from chunav_stream.guarded import GuardedPipeline
from tests.support.posts import post

LIGHT = load_model("light")


class Failing:
    def __init__(self, when, error=None):
        self._when, self._error = when, error or ValueError("a post's words")

    def judge(self, texts):
        if any(map(self._when, texts)):
            raise self._error
        return LIGHT.judge(texts)


@pytest.fixture
def aside():
    return []


@pytest.fixture
def pipeline(database, aside):
    def keep(event, cause):
        assert "words" not in cause
        aside.append(event.id)

    return lambda model: GuardedPipeline(database, load_campaign(None), model, keep, keep_all=True)


def stored(database):
    return {int(id) for (id,) in database.rows(sa.select(posts.c.id))}


@pytest.mark.parametrize(("size", "bad"), [(1, {0}), (21, {0, 7, 8, 20})])
def test_only_the_poison_is_set_aside(pipeline, database, aside, size, bad):
    batch = [post(n, f"poison {n}" if n in bad else "Go and vote") for n in range(size)]
    tally = pipeline(Failing(lambda text: "poison" in text)).process(batch)
    assert aside == list(map(str, sorted(bad))) and stored(database) == set(range(size)) - bad
    assert (tally.read, tally.rejected) == (size, len(bad))


def test_a_passing_fault_blames_nobody(pipeline, database, aside):
    failures = iter([True])
    pipeline(Failing(lambda _: next(failures, False))).process([post(1)])
    assert not aside and stored(database) == {1}


@pytest.mark.parametrize(
    "model",
    [
        Failing(lambda _: True),
        *(
            Failing(lambda text: "queues" in text, error)
            for error in (
                MemoryError(),
                RuntimeError("CUDA out of memory"),
                OSError(28, "No space left on device"),
                DatabaseUnavailable("database or disk is full"),
            )
        ),
    ],
)
def test_a_fault_of_ours_is_raised(pipeline, aside, model):
    with pytest.raises(type(model._error)):
        pipeline(model).process([post(n) for n in range(5)])
    assert not aside


@pytest.mark.parametrize("change", ["RENAME COLUMN url TO link", "ALTER words TYPE varchar(1)"])
def test_a_schema_fault_is_raised(pipeline, database, aside, change):
    if "TYPE" in change and database.url.get_backend_name() == "sqlite":
        change = "RENAME TO others"
    with database.transaction() as connection:
        connection.exec_driver_sql(f"ALTER TABLE posts {change}")
    with pytest.raises((sa.exc.DBAPIError, DatabaseUnavailable)):
        pipeline(LIGHT).process([post(n) for n in range(5)])
    assert not aside


def test_a_fault_that_hits_many_texts_stops_even_across_restarts(pipeline, aside, monkeypatch):
    monkeypatch.setattr(guarded, "MOST_BLAMED", 3)
    model = Failing(lambda text: "poison" in text)
    pipeline(model).process([post(n, "one pasted poison") for n in range(5)])
    different = [post(n, f"poison {n}") for n in range(10, 20)]
    for _ in range(2):
        with pytest.raises(ValueError):
            pipeline(model).process(different)
    assert len(aside) == 5 + 2

    replaying = pipeline(model)
    replaying.excuse([different[5]])
    assert replaying.process([different[5]]).rejected == 1


def test_a_kept_post_waits_in_one_file_until_it_is_stored(database, tmp_path):
    folder = tmp_path / "rejected"
    failing, mended = (
        GuardedPipeline(
            database, load_campaign(None), model, partial(keep_in_file, folder), keep_all=True
        )
        for model in (Failing(lambda text: "poison" in text), LIGHT)
    )
    failing.process([post(1, "poison")])
    retry_kept(folder, failing)
    assert len(list(folder.iterdir())) == 1 and not stored(database)
    retry_kept(folder, mended)
    assert not list(folder.iterdir()) and stored(database) == {1}
