import csv
import io
import json

import pytest

from tests.support.posts import post, write_posts
from tests.support.subjects import FARMS, FLOODS, JOBS, about


@pytest.fixture(autouse=True)
def posts_file(tmp_path):
    texts = [*about(FARMS, 100), *about(JOBS, 100), *(f"{t} #Flood" for t in about(FLOODS, 60))]
    write_posts(tmp_path / "posts.csv", [post(n, text, minutes=n) for n, text in enumerate(texts)])


def jsonl(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_stored_topics_are_listed_named_and_explored(chunav):
    chunav("run", "posts.csv", "--no-filter")
    chunav("topics", "--name", "1==Farming")
    rows = jsonl(chunav("topics", "--format", "jsonl"))
    assert [row["name"] for row in rows] == ["=Farming", None, None]
    assert sorted(row["posts"] for row in rows) == [60, 100, 100]
    [floods] = [row for row in rows if row["posts"] == 60]
    assert set(floods["words"]) == set(FLOODS.split())
    assert ["#Flood" in text for text in floods["examples"]] == [True, True]

    table = csv.DictReader(io.StringIO(chunav("topics", "--format", "csv").stdout))
    assert next(table)["name"] == "'=Farming"
    rising = jsonl(chunav("topics", "--rising", "--format", "jsonl"))
    assert {row["term"] for row in rising} == {"#flood", *FLOODS.split()}
    assert chunav("topics", "--tfidf").stdout.splitlines()[1].split()[0] == "all"
    assert "count = " in chunav("topics", "--sweep", "--count", 3).stderr
    assert "no topic 99" in chunav.fails("topics", "--name", "99=Nothing")
    assert "number and a name" in chunav.fails("topics", "--name", "Farming")


def test_a_file_needs_no_database_and_leaves_none(chunav, tmp_path):
    assert len(jsonl(chunav("topics", "posts.csv", "--count", 2, "--format", "jsonl"))) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]
    assert "no database" in chunav.fails("topics")


def test_key_words_can_follow_a_files_own_labels(chunav, tmp_path):
    (tmp_path / "own.csv").write_text("text,hate,target\nqueue,0,\nliar,1,individual\n")
    rows = jsonl(chunav("topics", "own.csv", "--tfidf", "--labels", "--format", "jsonl"))
    assert [(row["class"], row["word"]) for row in rows[2:]] == [
        ("not_hate", "queue"),
        ("hate", "liar"),
        ("individual", "liar"),
    ]
