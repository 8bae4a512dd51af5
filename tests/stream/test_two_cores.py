"""A large run stores in a second process, and nothing else about it differs."""

import signal
from contextlib import closing

import psutil
import pytest
import sqlalchemy as sa

from chunav_classifier import load_model
from chunav_core.campaign import load_campaign
from chunav_core.post import Deletion
from chunav_store.database import Database
from chunav_store.schema.posts import fresh_marks, marks, posts, rollups
from chunav_stream.local import run_on_two_cores, run_to_end
from chunav_stream.pipeline import Pipeline
from chunav_stream.second_process import SecondProcess
from tests.support.contents import contents
from tests.support.posts import NOON, post, write_posts
from tests.support.processes import patched, wait_until
from tests.support.subjects import FARMS, JOBS, about

POSTS = [post(n, f"BJP vote {text}") for n, text in enumerate(about(FARMS, 50) + about(JOBS, 50))]
STALLS_AFTER_30 = """
import os, time
from chunav.commands import run
from chunav_stream.pipeline import Pipeline
run._LARGE, os.cpu_count, judge = 0, lambda: 2, Pipeline.judge
Pipeline.judge = lambda self, batch: time.sleep(999 * (batch[0].id == "30")) or judge(self, batch)
"""


@pytest.fixture
def campaign(tmp_path):
    (tmp_path / "campaign.toml").write_text("[batch]\nsize = 10")
    return load_campaign(tmp_path / "campaign.toml")


def test_two_cores_store_what_one_does(database, campaign, tmp_path, monkeypatch):
    monkeypatch.setattr("chunav_stream.local._STRETCH_POSTS", 80)
    repeats = [POSTS[0], post(1, "Another wording of a vote, under its id"), post(2, "Off topic")]
    changes = [post(3, "An edited vote", edited_at=NOON), Deletion(source="test", id="4")]
    events = [*POSTS[:10], *repeats, *changes, post("x", "Off topic"), *POSTS[10:], POSTS[70]]

    def outcome(database, run, *storer):
        tallies = list(run(Pipeline(database, campaign, load_model("light")), events, *storer))
        return (
            tallies,
            contents(database),
            {*database.rows(marks.select().union(fresh_marks.select()))},
        )

    with (
        closing(SecondProcess("chunav_stream.second_storer:store_stretches")) as storer,
        closing(Database(f"sqlite:///{tmp_path}/one.db")) as alone,
    ):
        assert outcome(database, run_on_two_cores, storer) == outcome(alone, run_to_end)


def test_an_error_in_the_second_process_is_raised_in_the_first():
    with closing(SecondProcess("builtins:sorted")) as second:
        second.send(1)
        second.send("a")
        with pytest.raises(TypeError, match="not supported"):
            list(second.finish())


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_leaves_no_process_and_resumes(chunav, campaign, tmp_path, stop):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    file = write_posts(tmp_path / "posts.csv", POSTS)
    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        first = chunav.start("run", file, command=patched(STALLS_AFTER_30))
        wait_until(lambda: len(database.rows(sa.select(posts.c.seq))) == 30)
        children = psutil.Process(first.pid).children()
        assert children
        first.send_signal(stop)
        assert first.wait(10) != 0
        wait_until(lambda: all(map(is_gone, children)), 10)
        assert stop == signal.SIGKILL or first.output().startswith("read 30, stored 30,")
        assert "Traceback" not in first.output()

        assert "stored 70, duplicate 30" in chunav("run", file).stderr
        assert database.rows(sa.select(sa.func.sum(rollups.c.posts))) == [(100,)]
