"""Incidents, as people see and answer them."""

from datetime import UTC, datetime, timedelta
from typing import Literal

import msgspec
import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.settings.alerts import Kind
from chunav_store.database import Database
from chunav_store.schema.alerts import incidents, outbox

LONGEST_SILENCE = timedelta(days=30)
_LONGEST_NAME = 100
_LARGEST_ID = 2**31 - 1


class Alarm(msgspec.Struct, kw_only=True):
    """One thing that is wrong. A spike's `key` is its series.

    The figures cover `since` to `latest`. `post` is the `seq` of an example, whose text is looked
    up when it is shown, so that a deleted post does not live on here.
    """

    key: str
    title: str
    since: datetime
    latest: datetime
    states: list[str] = []
    posts: int = 0  # flagged, matching or pasted
    judged: int | None = None
    expected: float | None = None  # flagged posts
    authors: int | None = None
    actors: list[str] = []
    topic: str | None = None
    post: int | None = None
    note: str | None = None
    related: list[str] = []  # keys of alarms about the same posts
    seen_at: datetime | None = None  # None once it is over

    @property
    def is_of_state(self) -> bool:
        return self.key.startswith("state:")


class Told(msgspec.Struct):
    at: datetime
    states: list[str]
    posts: int
    latest: datetime


class Incident(msgspec.Struct, kw_only=True):
    id: int
    kind: Kind
    alarms: list[Alarm]
    opened_at: datetime
    seen_at: datetime
    resolved_at: datetime | None = None
    acknowledged_at: datetime | None = None
    acknowledged_by: str | None = None
    silenced_until: datetime | None = None
    silenced_by: str | None = None
    revision: int = 0
    told: Told | None = None

    @property
    def lead(self) -> Alarm:
        """The alarm to show first: one that is not over, and a state's before any other."""
        return min(self.alarms, key=lambda a: (not a.seen_at, not a.is_of_state))

    @property
    def states(self) -> list[str]:
        """The states whose own rate rose or, failing those, where the posts mostly are."""
        alarms = [alarm for alarm in self.alarms if alarm.is_of_state] or self.alarms
        return sorted({state for alarm in alarms for state in alarm.states})

    def is_silenced(self, now: datetime) -> bool:
        return self.silenced_until is not None and self.silenced_until > now

    def status(self, now: datetime) -> Literal["resolved", "silenced", "acknowledged", "open"]:
        if self.resolved_at:
            return "resolved"
        if self.is_silenced(now):
            return "silenced"
        return "acknowledged" if self.acknowledged_at else "open"


def read_incidents(connection: sa.Connection, query: sa.Executable) -> list[Incident]:
    return [
        msgspec.convert(row, Incident, from_attributes=True) for row in connection.execute(query)
    ]


def list_incidents(
    database: Database, *, resolved_too: bool = False, most: int | None = None
) -> list[Incident]:
    """Newest first."""
    query = incidents.select().order_by(incidents.c.id.desc()).limit(most)
    with database.transaction() as connection:
        unresolved = query.where(incidents.c.resolved_at.is_(None))
        return read_incidents(connection, query if resolved_too else unresolved)


def get_incident(database: Database, id: int) -> Incident:
    """Raises ChunavError if there is none."""
    if 0 < id <= _LARGEST_ID:
        with database.transaction() as connection:
            for incident in read_incidents(connection, incidents.select().filter_by(id=id)):
                return incident
    raise ChunavError(f"there is no incident {id}; `chunav alerts list --all` shows them")


def acknowledge(database: Database, id: int, by: str, now: datetime | None = None) -> Incident:
    """Say that someone has it in hand. The first to say so stays on record."""
    get_incident(database, id)
    first = incidents.update().filter_by(id=id, acknowledged_at=None)
    with database.transaction() as connection:
        connection.execute(
            first.values(acknowledged_at=now or datetime.now(UTC), acknowledged_by=signer(by))
        )
    return get_incident(database, id)


def silence(
    database: Database, id: int, by: str, length: timedelta, now: datetime | None = None
) -> Incident:
    """Send nothing about it, or about its return, for `length`. Zero ends a silence."""
    if not timedelta(0) <= length <= LONGEST_SILENCE:
        raise ChunavError(f"a silence may last up to {LONGEST_SILENCE.days} days")
    incident = get_incident(database, id)
    until = (now or datetime.now(UTC)) + length
    ids = [id, *_sharing_its_silence(database, incident)]
    with database.transaction() as connection:
        silencing = incidents.update().where(incidents.c.id.in_(ids))
        connection.execute(silencing.values(silenced_until=until, silenced_by=signer(by)))
        waiting = outbox.update().where(outbox.c.incident.in_(ids)).filter_by(status="waiting")
        connection.execute(waiting.values(due_at=until))
    return get_incident(database, id)


def _sharing_its_silence(database: Database, incident: Incident) -> list[int]:
    """A return takes its silence from an earlier incident, and would take it again."""
    if not incident.silenced_until:
        return []
    keys = {alarm.key for alarm in incident.alarms}
    query = incidents.select().filter_by(silenced_until=incident.silenced_until)
    with database.transaction() as connection:
        alike = read_incidents(connection, query)
    return [other.id for other in alike if any(alarm.key in keys for alarm in other.alarms)]


def signer(typed: str) -> str:
    name = " ".join(typed.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise ChunavError(f"say who you are in 1 to {_LONGEST_NAME} plain characters")
    return name
