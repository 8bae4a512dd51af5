"""The role that docs/analysts.md tells an operator to make."""

import re
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa

from chunav_core.copies import marks_of
from chunav_store.database import Database
from tests.support.posts import judged, write_batch
from tests.support.processes import ROOT

PAGE = (ROOT / "docs/analysts.md").read_text(encoding="utf-8")
VIEWS = re.findall(r"^\| `(chunav_\w+)`", PAGE, re.MULTILINE)
RATES, MAKE_ROLE = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
TEXTS = ["@asha liar", "Long queues today", "@asha liar"]


def fill(database):
    batch = [judged(n, text=t, hate=n == 0, actors=("bjp",)) for n, t in enumerate(TEXTS)]
    write_batch(database, batch)


def test_the_role_reads_the_views_and_can_do_nothing_else(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as database, psycopg.connect(url) as owner:
        fill(database)
        owner.execute(MAKE_ROLE)
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        tables = [name for (name,) in owner.execute(listing)]
    assert len(VIEWS) == 4 and {"posts", "secret_keys", "users"} < set(tables)
    with psycopg.connect(url, user="analyst", autocommit=True) as analyst:
        assert [row[:3] for row in analyst.execute(RATES)] == [(None, 3, 1)]
        assert all(analyst.execute(f"SELECT * FROM {view}").fetchall() for view in VIEWS)
        for statement in (
            *(f"SELECT * FROM {table}" for table in tables),
            *(f"DELETE FROM {name}" for name in (*tables, "chunav_counts", "chunav_mentions")),
            "UPDATE chunav_counts SET flagged = 0",
            "CREATE TABLE mine (n int)",
            "CREATE ROLE friend",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                analyst.execute(statement)
        with pytest.raises(psycopg.Error, match="cannot delete from view"):
            analyst.execute("DELETE FROM chunav_posts")


def test_the_view_groups_copies_without_a_hash_of_their_text(database):
    fill(database)
    rows = database.rows(sa.text("SELECT * FROM chunav_posts ORDER BY post"))
    assert sorted(row.message == str(row.post) for row in rows) == [False, True, True]
    assert len({row.message for row in rows}) == 2
    assert f"{marks_of(TEXTS)[0][0]:016x}" not in repr(rows)
