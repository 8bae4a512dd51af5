"""`chunav run`, killed or out of disk, ends with the same totals once it is run again."""

import signal
from contextlib import closing
from random import Random

import pytest

from chunav_store.database import Database
from tests.support.contents import contents
from tests.support.posts import post, write_posts
from tests.support.processes import Shell, patched
from tests.support.subjects import FARMS, JOBS, about

TEXTS = [f"BJP vote {text}" for text in about(FARMS, 150) + about(JOBS, 150)] + ["Off topic"] * 9
TWO_PROCESSES = """
import os
from chunav.commands import run
run._LARGE, os.cpu_count = 0, lambda: 2
"""
KILLED_AFTER = """
import itertools, os, sqlalchemy as sa
seen = itertools.count(1)

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *_):
    if {!r} in statement and next(seen) == {}:
        os.kill(os.getpid(), 9)
"""
DISK_OF = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))\n"


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("input")
    (folder / "campaign.toml").write_text("[batch]\nsize = 30")
    file = write_posts(folder / "posts.csv", (post(n, text, n) for n, text in enumerate(TEXTS)))
    return ["run", file, "--campaign", folder / "campaign.toml"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, arguments):
    shell = Shell(tmp_path_factory.mktemp("undisturbed"))
    shell(*arguments)
    return totals(shell)


def totals(shell):
    """Topics depend on which posts were learnt from together, so only their sum is compared."""
    with closing(Database(f"sqlite:///{shell.folder}/chunav.db")) as database:
        return contents(database, topics=False)


def test_a_run_that_is_killed_again_and_again_resumes(chunav, arguments, undisturbed):
    dice = Random(0)
    moments = [
        ("PRAGMA journal_mode", 1),
        ("CREATE TABLE", dice.randint(2, 30)),
        ("INSERT INTO topic_models", 1),
        ("INSERT INTO posts", dice.randint(1, 2)),
        ("INSERT INTO rollups", dice.randint(2, 3)),
        ("", dice.randint(40, 90)),  # any statement
        ("DELETE FROM topic_models", 2),
    ]
    for moment in moments:
        killed = chunav.start(*arguments, command=patched(KILLED_AFTER.format(*moment)))
        assert killed.wait(120) == -signal.SIGKILL, (moment, killed.output())
    assert f"read {len(TEXTS)}," in chunav(*arguments).stderr
    assert totals(chunav) == undisturbed


@pytest.mark.parametrize("processes", ["", TWO_PROCESSES], ids=["one process", "two"])
def test_a_full_disk_is_named_and_the_run_resumes(chunav, arguments, undisturbed, processes):
    for size in (50_000, 900_000):  # too little for the tables, and then for the posts
        stopped = chunav.start(*arguments, command=patched(DISK_OF.format(size) + processes))
        assert stopped.wait(120) == 1
        *_, last_line = stopped.output().splitlines()
        assert last_line.startswith("chunav: cannot use the database at") and "disk" in last_line
        assert "Traceback" not in stopped.output()
    assert "duplicate 0" not in chunav(*arguments).stderr
    assert totals(chunav) == undisturbed
