"""A look at a database that neither creates nor migrates it."""

import os
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from chunav_core.errors import ChunavError
from chunav_store.database import Database, among
from chunav_store.migrations import known_revisions, stored_revision
from chunav_store.schema.posts import dropped, posts

Schema = Literal["none", "older", "current", "newer"]
_MAY_WRITE = sa.text("""
    SELECT current_setting('transaction_read_only') = 'off' AND coalesce(
        bool_and(has_table_privilege(oid, 'INSERT') AND has_table_privilege(oid, 'UPDATE')
            AND has_table_privilege(oid, 'DELETE')),
        has_schema_privilege(current_schema(), 'CREATE'))
    FROM pg_class WHERE oid IN (to_regclass('posts'), to_regclass('rollups'))
""")


class Condition(NamedTuple):
    schema: Schema
    is_writable: bool
    size: int  # bytes
    free: int | None  # on its disk, which Postgres does not tell


class Untouched(Database):
    """Connects as any command does, but not until it is asked something."""

    def __init__(self, url: str) -> None:
        super().__init__(url, migrate=False)

    def condition(self) -> Condition:
        """Raises ChunavError if it cannot be read."""
        try:
            if self.url.get_backend_name() == "sqlite":
                return self._of_file(Path(self.url.database or "").resolve())
            [(size,)] = self.rows(sa.text("SELECT pg_database_size(current_database())"))
            return Condition(self._schema(), bool(self.rows(_MAY_WRITE)[0][0]), size, None)
        except DBAPIError as error:
            raise ChunavError(self._explain(error)) from None

    def _of_file(self, path: Path) -> Condition:
        if not path.parent.is_dir():
            raise ChunavError(f"there is no folder {path.parent} for the database")
        present = [file for file in (path, Path(f"{path}-wal")) if file.exists()]
        is_writable = all(os.access(file, os.W_OK) for file in (path.parent, *present))
        size = sum(file.stat().st_size for file in present)
        schema = self._schema() if path.exists() else "none"
        return Condition(schema, is_writable, size, shutil.disk_usage(path.parent).free)

    def _schema(self) -> Schema:
        *older, newest = known_revisions()
        with self.transaction() as connection:
            found = stored_revision(connection)
        if found is None:
            return "none"
        return "current" if found == newest else "older" if found in older else "newer"


def unknown_keys(database: Database, keys: Collection[str]) -> set[str]:
    """Those of posts that were neither stored nor filtered."""
    with database.transaction() as connection:
        known = (
            sa.select(t.c.key).where(among(connection, t.c.key, keys)) for t in (posts, dropped)
        )
        return set(keys).difference(connection.scalars(sa.union_all(*known)))
