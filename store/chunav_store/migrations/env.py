"""Alembic's entry point. `upgrade` hands it the connection."""

from alembic import context

from chunav_store.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
