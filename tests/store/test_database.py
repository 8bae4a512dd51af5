from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from pkgutil import iter_modules

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from chunav_core.errors import ChunavError
from chunav_store import schema
from chunav_store.database import Database
from chunav_store.leases import take_lease
from chunav_store.migrations import VERSION_TABLE
from tests.support.posts import NOON


def test_the_migrations_build_the_schema(database):
    for module in iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")
    with database.transaction() as connection:
        options = {
            "version_table": VERSION_TABLE,
            "include_name": lambda name, *_: not (name or "").startswith("pg_ix_"),
        }
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []


def test_processes_that_start_together_migrate_once(chunav, database_url):
    processes = [chunav.start("migrate", "--db", database_url) for _ in range(3)]
    assert [process.wait(120) for process in processes] == [0, 0, 0]


def test_a_database_from_a_later_release_is_refused(database, database_url):
    with database.transaction() as connection:
        connection.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(ChunavError, match="newer Chunav Watch"):
        Database(database_url)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("some notes " * 100)
    with pytest.raises(ChunavError, match=r"notes\.txt: file is not a database"):
        Database(f"sqlite:///{tmp_path}/notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "some notes " * 100


def test_one_caller_holds_a_lease_until_it_expires(database):
    def take(seconds):
        return take_lease(database, "job", NOON + timedelta(seconds=seconds), timedelta(minutes=1))

    with ThreadPoolExecutor(4) as pool:
        assert [sum(pool.map(take, [seconds] * 8)) for seconds in (0, 59, 60)] == [1, 0, 1]
