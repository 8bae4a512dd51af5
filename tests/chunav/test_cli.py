import csv
import gzip
import io
import json

import pytest

from chunav.verdicts import COLUMNS
from tests.support.processes import free_port

POSTS = """id,created_at,location,text
1,2024-04-19T06:30:00Z,Lucknow,Long queues to vote this morning
2,2024-04-19T06:40:00Z,,आज मतदान का दिन है #BiharElections2025
2,2024-04-19T06:40:00Z,,आज मतदान का दिन है #BiharElections2025
3,2024-04-19T20:00:00Z,,আজ আমরা সবাই ভোট দিতে যাব #Elections2024
4,2024-04-19T07:00:00Z,,Lovely weather for a walk
5,whenever,,Who will win this election?
=6,2024-04-19T07:00:00Z,,
"""


@pytest.fixture(autouse=True)
def posts_file(tmp_path):
    (tmp_path / "posts.csv").write_text(POSTS, encoding="utf-8")


def jsonl(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_every_row_is_accounted_for_and_a_second_run_changes_no_count(chunav, database_url):
    def run(*options):
        return chunav("run", "posts.csv", "--db", database_url, *options).stderr

    def by_state():
        rows = jsonl(chunav("query", "--by", "state", "--db", database_url, "--format", "jsonl"))
        return [(row["state"], row["posts"], row["judged"]) for row in rows]

    first = run()
    assert "line 7: rejected: cannot read the time 'whenever'" in first
    assert "read 7, stored 3, duplicate 1, filtered 1 (off_topic 1), rejected 2" in first
    assert "read 7, stored 0, duplicate 4, filtered 1 (off_topic 1), rejected 2" in run()
    assert by_state() == [("IN-BR", 1, 1), ("IN-UP", 1, 1), (None, 1, 0)]
    assert "read 7, stored 1, duplicate 4, filtered 0, rejected 2" in run("--no-filter")


def test_query_groups_and_filters_as_typed(chunav):
    chunav("run", "posts.csv")
    options = ["--by", "Day,state", "--state", "uttar pradesh", "--until", "2024-04-20"]
    [row] = csv.DictReader(io.StringIO(chunav("query", *options, "--format", "csv").stdout))
    assert list(row) == ["day", "state", "posts", "judged", "flagged", "rate", "low", "high"]
    assert (row["day"], row["state"], row["posts"]) == ("2024-04-19", "IN-UP", "1")
    assert "five minutes" in chunav.fails("query", "--since", "2024-04-19T10:17")
    assert chunav("query").stdout.split()[6:8] == ["3", "2"]


def test_classify_gives_one_whole_verdict_per_row_in_order(chunav, tmp_path):
    verdicts = jsonl(chunav("classify", "posts.csv", "--format", "jsonl"))
    assert [v["id"] for v in verdicts] == ["1", "2", "2", "3", "4", "5", "=6"]
    assert {tuple(v) for v in verdicts} == {COLUMNS}
    assert [v["state"] for v in verdicts[:2]] == ["IN-UP", "IN-BR"]
    assert [(v["language"], v["hate"]) for v in verdicts[2:4]] == [("hi", False), ("bn", None)]
    assert chunav("classify", "posts.csv", "--format", "csv").stdout.splitlines()[-1][:3] == "'=6"
    assert not (tmp_path / "chunav.db").exists()


def test_a_file_that_breaks_part_way_keeps_what_was_read_and_fails(chunav, tmp_path):
    rows = "text\n" + "".join(f"vote number {n}\n" for n in range(3000))
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(rows.encode())[:-500])
    done = chunav("run", "cut.csv.gz", check=False)
    assert done.returncode == 1 and "cannot read cut.csv.gz" in done.stderr
    assert jsonl(chunav("query", "--format", "jsonl"))[0]["posts"] > 1000


def test_init_writes_a_campaign_that_applies_and_never_overwrites(chunav, tmp_path):
    chunav("init")
    path = tmp_path / "campaign.toml"
    path.write_text(path.read_text().replace('"election*",', '"weather",'))
    assert "filtered 0" in chunav("run", "posts.csv").stderr
    assert "exists" in chunav.fails("init")
    assert '"weather"' in path.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run posts.csv absent.csv", "absent.csv: No such file"),
        ("classify absent.csv", "absent.csv: No such file"),
        ("run wordless.csv", "no text column"),
        ("ingest wordless.csv", "no text column"),
        ("run posts.csv --timezone Mars", "'Mars' is not a time zone"),
        ("run posts.csv --campaign absent.toml", "absent.toml"),
        ("classify posts.csv --model absent", "absent"),
        ("run posts.csv --db chunav.db", "sqlite:///chunav.db"),
        ("run posts.csv --db postgresql://me:hush@{nowhere}/db", "database at"),
        ("dashboard --port {port} --db postgresql://me:hush@{nowhere}/db", "database at"),
        ("ingest posts.csv --broker {nowhere}", "Kafka broker at 127.0.0.1"),
        ("worker --db sqlite:///other.db --broker {nowhere}", "Kafka broker at 127.0.0.1"),
        ("query", "no database at"),
        ("query --by colour", "'colour' is not a grouping"),
    ],
)
def test_a_mistake_gets_one_clear_line(chunav, tmp_path, arguments, cause):
    (tmp_path / "wordless.csv").write_text("id,words\n1,hello\n")
    line = chunav.fails(
        *arguments.format(nowhere=f"127.0.0.1:{free_port()}", port=free_port()).split()
    )
    assert cause in line and "hush" not in line
    assert not (tmp_path / "chunav.db").exists()
