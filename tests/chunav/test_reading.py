import csv
import gzip
import json
from pathlib import Path

import pytest

from chunav.reading import Reading
from chunav_core.campaign import find_zone
from chunav_core.errors import ChunavError

POSTS = 'created_at,text\n2024-04-19,vote\nsoon,=1+1\n=cmd(),"open\n'


@pytest.fixture(autouse=True)
def posts_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("posts.csv").write_text(POSTS)


def read(*names, **options):
    reading = Reading([Path(name) for name in names], find_zone("UTC"), **options)
    return [post.text for post in reading.posts()]


def test_rejected_rows_go_to_a_new_file_and_stay_text():
    Path("rejected-rows.csv").write_text("mine")
    assert read("posts.csv") == ["vote"]
    assert Path("rejected-rows.csv").read_text() == "mine"
    with Path("rejected-rows-2.csv").open(encoding="utf-8-sig") as file:
        late, unquoted = csv.DictReader(file)
    assert (late["file"], late["line"]) == ("posts.csv", "3") and "'soon'" in late["reason"]
    assert json.loads(late["row"])["text"] == "=1+1"
    assert unquoted["row"] == "'=cmd(),\"open"


def test_a_named_rejects_file_is_never_overwritten():
    with pytest.raises(ChunavError, match="exists"):
        read("posts.csv", rejects=Path("posts.csv"))


def test_rejects_that_cannot_be_saved_are_all_told_and_cost_no_post(capsys):
    Path("many.csv").write_text("date,text\n" + "soon,a\n" * 30 + "2024-04-19,vote")
    assert read("many.csv", rejects=Path("absent/rejects.csv")) == ["vote"]
    assert capsys.readouterr().err.count("rejected: ") == 30


def test_a_folder_is_read_without_its_empty_files_or_our_own():
    Path("quiet-hour.jsonl").touch()
    assert read(".") == read(".") == ["vote"]


def test_a_mistyped_column_flag_is_refused():
    with pytest.raises(ChunavError, match="FIELD=NAME"):
        read("posts.csv", columns=["words"])


def test_classify_keeps_the_place_of_a_rejected_row(chunav):
    Path("said.json").write_text('{"said": "Vote today"}\n{"said": \n{"said": "Vote in Goa"}')
    done = chunav("classify", "said.json", "--column", "text=said", "--format", "jsonl")
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(v["id"], v["model"] is None) for v in verdicts] == [
        ("1", False),
        ("2", True),
        ("3", False),
    ]
    assert verdicts[2]["state"] == "IN-GA"


def test_a_file_that_breaks_part_way_stops_no_other():
    Path("cut.gz").write_bytes(gzip.compress(b"text\n" + b"early\n" * 9_000)[:-4])
    reading = Reading([Path("cut.gz"), Path("posts.csv")], find_zone("UTC"))
    assert {post.text for post in reading.posts()} == {"early", "vote"}
    with pytest.raises(ChunavError, match=r"cut\.gz"):
        reading.finish()


def test_an_inner_folder_is_not_passed_over_in_silence(capsys):
    Path("exports/april").mkdir(parents=True)
    with pytest.raises(ChunavError, match="exports has no files"):
        read("exports")
    assert read(".") == ["vote"] and "exports: passed over" in capsys.readouterr().err
