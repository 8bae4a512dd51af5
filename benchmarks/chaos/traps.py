"""Triggers that hold a process still in mid-transaction, so that a kill is sure to land there."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from benchmarks.deployment import Deployment, Member

_HOLD = """
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(TG_ARGV[0]::int, 0); RETURN NULL; END'
"""
_WAITING = """
    SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()
"""


class Trap(Enum):
    """Each is free to pass unless we hold its lock."""

    COUNTS = 1, "INSERT ON rollups"  # a batch's posts are written, and half of its counts
    MODEL = 2, "INSERT ON topics"  # the old topic model is deleted, and the new one written
    TOPICS = 3, "UPDATE OF topic ON posts"  # posts have their topic, and their counts have not
    CURSOR = 4, "UPDATE ON sources FOR EACH ROW WHEN (OLD.cursor::text != NEW.cursor::text)"

    def __init__(self, lock: int, event: str) -> None:
        self.lock, self.event = lock, event


def lay_traps(deployment: Deployment) -> None:
    deployment.sql(_HOLD)
    for trap in Trap:
        deployment.sql(
            f"CREATE TRIGGER {trap.name} AFTER {trap.event} EXECUTE FUNCTION hold({trap.lock})"
        )


@contextmanager
def armed(deployment: Deployment, trap: Trap) -> Iterator[None]:
    deployment.sql(f"SELECT pg_advisory_lock({trap.lock}, 0)")
    yield
    deployment.sql(f"SELECT pg_advisory_unlock({trap.lock}, 0)")


def caught(deployment: Deployment, trap: Trap) -> Member:
    """Waits until Postgres shows a process held in the trap."""

    def held() -> Member | None:
        names = deployment.sql(f"{_WAITING} AND classid = {trap.lock}")
        return next((member for member in deployment.members if (member.name,) in names), None)

    return deployment.wait(held, f"a process in the trap {trap.name}")


def waiting(deployment: Deployment) -> int:
    """How many transactions are held in a trap, or queue to write behind one that is."""
    return len(deployment.sql(_WAITING))
