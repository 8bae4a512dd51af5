"""The role that docs/analysts.md tells an operator to make."""

import re
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa
from alembic import command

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


def test_an_upgrade_keeps_the_posts_and_the_roles_grants(database_url, monkeypatch):
    upgrade, is_postgres = command.upgrade, database_url.startswith("postgres")
    with monkeypatch.context() as earlier:
        earlier.setattr(command, "upgrade", lambda config, _: upgrade(config, "0002"))
        with closing(Database(database_url)) as database:
            fill(database)
            if is_postgres:
                with database.transaction() as connection:
                    connection.exec_driver_sql(MAKE_ROLE.replace("analyst", "earlier"))
    with closing(Database(database_url)) as database, database.transaction() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM aliases")) == 0
        if is_postgres:
            connection.exec_driver_sql("SET LOCAL ROLE earlier")
        messages = connection.scalars(sa.text("SELECT message FROM chunav_posts")).all()
    assert len(messages) == 3 and set(messages) < {"1", "2", "3"}
