import json
from contextlib import closing

import pytest

from chunav.commands.query import query
from chunav_core.errors import ChunavError
from chunav_store.database import Database
from tests.support.posts import judged, write_batch


@pytest.fixture
def ask(tmp_path, capsys):
    url = f"sqlite:///{tmp_path}/chunav.db"
    with closing(Database(url)) as database:
        named = [["bjp"], ["bjp", "congress"], ["former-party"]]
        flagged = [judged(n, hate=True, author="a", actors=ids) for n, ids in enumerate(named)]
        write_batch(database, [*flagged, judged(9, text="Another thing entirely")])

    def ask(**options):
        query(db=url, format="jsonl", **options)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return ask


def test_actors_are_chosen_by_id_or_alias(ask):
    found = ask(by=["actor"], actor=["भाजपा,Former-Party", "INC"])
    assert [(row["actor"], row["rate"]) for row in found] == [
        ("bjp", 0.5),
        ("congress", 0.25),
        ("former-party", 0.25),
    ]
    with pytest.raises(ChunavError, match="'nobody' is not one actor"):
        ask(actor=["nobody"])


def test_copies_and_messages(ask):
    [row] = ask(copies=True)
    assert (row["messages"], row["no_author"], row["flagged_authors"]) == (2, 1, 1)
    [message] = ask(messages=5, flagged=True, actor=["bjp"])
    assert (message["posts"], message["first_at"]) == (2, "2024-04-19T12:00:00+05:30")
    with pytest.raises(ChunavError, match="neither --by"):
        ask(messages=5, by=["state"])
