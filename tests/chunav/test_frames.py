import io
import subprocess
import sys
from contextlib import closing
from datetime import date

import pandas as pd
import pytest

import chunav
from chunav.commands.export import export
from chunav.commands.query import query
from chunav_store.database import Database
from chunav_store.questions.copies import with_spreads
from tests.support.posts import judged, write_batch


@pytest.fixture(autouse=True)
def election(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHUNAV_DB", raising=False)
    batch = [
        judged(1, hate=True, target="community", severity="high", state="IN-PB", author="asha"),
        judged(2, hate=True, state="IN-PB", topic=3, actors=["bjp"]),
        judged(3, text="The machines were hacked", fake=True),
        judged(4, text="ভোট", hate=None, minutes=1440),
    ]
    with closing(Database("sqlite:///chunav.db")) as database:
        write_batch(database, batch)


def test_a_frame_holds_what_the_command_prints(capsys):
    query(by=["state,severity"], format="csv")
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    pd.testing.assert_frame_equal(chunav.query(["state", "severity"]), printed, check_dtype=False)


def test_filters_take_python_values():
    def counts(**filters):
        return chunav.query(**filters).loc[0, ["posts", "flagged"]].tolist()

    assert counts(until=date(2024, 4, 20), fake=True) == [3, 1]
    assert counts(since=pd.Timestamp("2024-04-19 18:30", tz="UTC")) == [1, 0]
    assert counts(state="Punjab", identity_hate=True) == [2, 1]
    assert counts(topic=3, actor=["भाजपा"]) == [1, 1]
    with pytest.raises(chunav.ChunavError, match="'states' is not a filter"):
        chunav.query(states="Goa")


def test_posts_and_messages():
    posts = chunav.posts()
    assert posts["hate"].tolist() == [pd.NA, False, True, True]
    assert posts["created_at"].dt.hour.tolist() == [12] * 4
    assert chunav.posts(1, search="queue", grouped=True)["copies"].tolist() == [2]
    assert chunav.posts(severity="high", identities=True)["author"].tolist() == ["asha"]
    assert list(chunav.posts(state="Goa").columns) == list(posts.columns)
    assert chunav.messages()["posts"].tolist() == [2]


def test_a_failed_export_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "posts.CSV"
    export(path, flagged=True)
    for arguments, cause in [
        ({"output": path, "search": "@asha"}, "handles"),
        ({"output": tmp_path / "posts.pdf"}, "must end in"),
        ({"output": tmp_path / "no/posts.csv"}, "No such file"),
        ({"output": "chunav.db", "format": "csv"}, "the database itself"),
    ]:
        with pytest.raises(chunav.ChunavError, match=cause):
            chunav.export(**arguments)
    assert pd.read_csv(path)["id"].tolist() == [2, 1]
    assert not list(tmp_path.glob(".*"))


def test_the_command_line_loads_no_heavy_library():
    code = "import sys, chunav.cli; print({'pandas', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_time_beyond_every_post_is_an_open_end():
    assert len(chunav.posts(since="0001-01-01", until="9999-12-31T23:55-12:00")) == 4


def test_a_message_is_found_by_an_id_that_it_has_lost():
    opening = "Voters were turned away from the booths in three villages of the district today " * 2
    former = set()
    for n in range(5):
        with closing(Database("sqlite:///chunav.db")) as database:
            write_batch(database, [judged(f"copy{n}", text=f"{opening} {n}")])
        former |= set(chunav.posts(search="villages")["message"])
    assert len(former) > 1
    assert {len(chunav.posts(message=id.upper())) for id in former} == {5}


@pytest.mark.parametrize("filter", ["message", "source"])
def test_a_filter_that_is_not_text_is_refused(filter):
    with pytest.raises(chunav.ChunavError, match=f"is not a {filter}"):
        chunav.query(**{filter: "\udcff"})


def test_a_row_and_its_copies_are_of_one_moment(monkeypatch):
    def after_a_new_post(*arguments):
        with closing(Database("sqlite:///chunav.db")) as database:
            write_batch(database, [judged(5, text="Something new has happened")])
        return with_spreads(*arguments)

    monkeypatch.setattr("chunav.answers.with_spreads", after_a_new_post)
    assert chunav.query(copies=True).loc[0, ["posts", "messages"]].tolist() == [4, 3]
