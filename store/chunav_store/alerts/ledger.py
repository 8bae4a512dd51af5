"""The one transaction in which a check opens, changes and resolves its incidents."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

import msgspec
import sqlalchemy as sa

from chunav_core.settings.alerts import Kind
from chunav_store.alerts.incidents import Incident, read_incidents
from chunav_store.database import Database, insert
from chunav_store.schema.alerts import alert_checks, incidents, open_alarms, outbox


class Ledger:
    def __init__(self, connection: sa.Connection, kind: Kind, now: datetime) -> None:
        self._connection, self._kind, self._now = connection, kind, now

    def unresolved(self) -> list[Incident]:
        return self._read(incidents.c.resolved_at.is_(None))

    def silenced(self) -> list[Incident]:
        return self._read(incidents.c.silenced_until > self._now)

    def open(self, silenced_like: Incident | None) -> Incident:
        """A new incident, to be given an alarm and saved."""
        opening = incidents.insert().values(
            kind=self._kind,
            alarms=[],
            opened_at=self._now,
            seen_at=self._now,
            revision=0,
            silenced_until=silenced_like and silenced_like.silenced_until,
            silenced_by=silenced_like and silenced_like.silenced_by,
        )
        return read_incidents(self._connection, opening.returning(incidents))[0]

    def save(self, incident: Incident, tell: Collection[str]) -> None:
        """Queue a message for each channel in `tell`, in place of any that is still waiting.

        What people have set, the acknowledgement and the silence, is left as it stands.
        """
        run, id = self._connection.execute, incident.id
        incident.revision += bool(tell)
        run(
            incidents.update()
            .filter_by(id=id)
            .values(
                alarms=msgspec.to_builtins(incident.alarms),
                told=msgspec.to_builtins(incident.told),
                seen_at=incident.seen_at,
                resolved_at=incident.resolved_at,
                revision=incident.revision,
            )
        )
        run(open_alarms.delete().filter_by(incident=id))
        if keys := [alarm.key for alarm in incident.alarms if alarm.seen_at]:
            run(open_alarms.insert(), [{"key": key, "incident": id} for key in keys])
        for channel in tell:
            address = {"incident": id, "channel": channel, "status": "waiting"}
            run(outbox.update().filter_by(**address).values(status="replaced"))
            times = {"queued_at": self._now, "due_at": self._now, "attempts": 0}
            run(outbox.insert().values(revision=incident.revision, **address, **times))

    def _read(self, condition: sa.ColumnElement[bool]) -> list[Incident]:
        query = incidents.select().filter_by(kind=self._kind).where(condition).order_by("id")
        return read_incidents(self._connection, query)


@contextmanager
def ledger(database: Database, kind: Kind, now: datetime) -> Iterator[Ledger | None]:
    """Checks of a kind take turns. None if one that began at `now` or later has gone first."""
    with database.transaction() as connection:
        turn = (
            insert(connection, alert_checks)
            .values(name=kind, checked_at=now)
            .on_conflict_do_update(
                index_elements=["name"],
                set_={"checked_at": now},
                where=alert_checks.c.checked_at < now,
            )
        )
        is_newest = connection.execute(turn.returning(alert_checks.c.name)).first()
        yield Ledger(connection, kind, now) if is_newest else None
