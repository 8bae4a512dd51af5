"""`chunav migrate`."""

from chunav.options import DEFAULT_DB, Db
from chunav.terminal import say


def migrate(db: Db = DEFAULT_DB) -> None:
    """Create the database's tables, or bring them up to date."""
    from chunav_store.database import Database

    say(f"{Database(db).name} is up to date.")
