"""Alembic migrations, applied whenever a database is opened."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from chunav_core.errors import ChunavError

VERSION_TABLE = "chunav_version"
_LOCK = 0x6368756E6176  # "chunav"


def upgrade(connection: sa.Connection) -> None:
    """Migrate within the caller's transaction. Processes that start together take turns."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    revisions = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    current = context.get_current_revision()
    if current == revisions[0]:
        return
    if current and current not in revisions:
        raise ChunavError(f"the database has format {current}, which needs a newer Chunav Watch")
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
    command.upgrade(config, "head")
