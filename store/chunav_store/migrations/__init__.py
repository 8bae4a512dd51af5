"""Alembic migrations, applied on opening a database. Each file's name starts with its revision."""

from pathlib import Path

import sqlalchemy as sa

from chunav_core.errors import ChunavError

VERSION_TABLE = "chunav_version"
_FOLDER = Path(__file__).parent
_LOCK = 0x6368756E6176  # "chunav"


def known_revisions() -> list[str]:
    """Oldest first."""
    return sorted(path.name.partition("_")[0] for path in _FOLDER.glob("versions/*_*.py"))


def stored_revision(connection: sa.Connection) -> str | None:
    is_made = sa.inspect(connection).has_table(VERSION_TABLE)
    return connection.scalar(sa.text(f"SELECT * FROM {VERSION_TABLE}")) if is_made else None


def upgrade(connection: sa.Connection) -> None:
    """Migrate within the caller's transaction. Processes that start together take turns."""
    revisions, current = known_revisions(), stored_revision(connection)
    if current == revisions[-1]:
        return
    if current and current not in revisions:
        raise ChunavError(f"the database has format {current}, which needs a newer Chunav Watch")

    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    if connection.dialect.name == "sqlite":
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except sa.exc.OperationalError as error:
            # SQLite does not wait here. Another process is making the same change, which lasts.
            if getattr(error.orig, "sqlite_errorname", "") != "SQLITE_BUSY":
                raise
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
    command.upgrade(config, "head")
