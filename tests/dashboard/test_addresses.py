"""Addresses as people mistype them, on the page that reads the most of one."""

import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from streamlit.testing.v1 import AppTest

from chunav_core.campaign import load_campaign
from chunav_dashboard import server
from chunav_store.database import Database
from tests.support.fuzz import RANDOM, damaged
from tests.support.posts import judged, write_batch

TIMES = ["2024-04-19T12:00", "2024-04-20T18:00+05:30", "2024-04-18", "1971-01-01", "2999-12-31"]
SOUND = {
    "period": ["6h", "all"],
    "since": TIMES,
    "until": TIMES,
    "state": ["Bihar", "IN-UP", "none"],
    "topic": ["1", "999999999", "none"],
    "language": ["hi-Latn", "English"],
    "source": ["test"],
    "target": ["individual"],
    "actor": ["bjp", "retired"],
    "q": ['queues OR "वोट" -rain'],
    "show": ["flagged", "clean"],
    "severity": ["low"],
    "message": ["0123456789abcdef", "f" * 16],
    "incident": ["1"],
    "copies": ["apart"],
    "page": ["2", "200"],
}


def draw():  # AppTest runs this function's source as a script
    from chunav_dashboard.navigation import explaining_trouble
    from chunav_dashboard.server import current_site
    from chunav_dashboard.views import posts

    with explaining_trouble():
        posts.draw(current_site())


@pytest.fixture
def visit(tmp_path, monkeypatch):
    # Streamlit leaves its script there, and a process that a later test spawns would run it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

    def visit(query):
        """The refusal, or else all that the page says."""
        app = AppTest.from_function(draw, default_timeout=60)
        app.query_params.update(query)
        assert not app.run().exception, query
        said = [one.value for one in (*app.error, *app.info)]
        said = said or [one.proto.body for one in app.get("html")]
        return " ".join(said).replace("\u2060", "").replace("\\", "")

    with closing(Database(f"sqlite:///{tmp_path}/test.db")) as database:
        batch = [judged(1, hate=True, state="IN-BR", actors=("bjp", "retired")), judged(2)]
        write_batch(database, batch)
        monkeypatch.setattr(server, "_served", [server.Site(database, load_campaign())])
        yield visit


@settings(max_examples=40)
@given(RANDOM)
def test_a_damaged_address_is_answered_or_briefly_refused(visit, random):
    query = {
        name: random.choices(SOUND[name], k=random.choice([1, 1, 2]))
        for name in random.sample(sorted(SOUND), random.randint(1, 3))
    }
    values = random.choice([*query.values(), []])
    values[-1:] = [damaged(value, random) for value in values[-1:]]
    said = visit(query)
    assert said and (len(said) < 200 or "cannot be shown" not in said)


@pytest.mark.parametrize(
    ("name", "typed", "found"),
    [
        ("language", "english", "2 posts"),
        ("source", "Test", "2 posts"),
        ("actor", "BJP", "1 post"),
        ("actor", "retired", "1 post"),
        ("target", "Individual", "1 post"),
    ],
)
def test_a_value_is_read_as_the_command_reads_it(visit, name, typed, found):
    assert found in visit({name: typed})


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"language": "Elvish"}, "no language 'Elvish'"),
        ({"actor": "bjq"}, "no actor 'bjq'"),
        ({"source": ""}, "no source ''"),
        ({"message": "f" * 16}, "not a message's id"),
        ({"copies": "no"}, "copies must be"),
        ({"state": ["Goa"] * 201}, "up to 200 values"),
        ({"q": "x" * 501}, "at most 500 characters"),
        ({"page": "201"}, "ends after 200 pages"),
    ],
)
def test_a_value_that_makes_no_sense_or_passes_a_limit_is_refused(visit, query, cause):
    assert cause in visit(query)
