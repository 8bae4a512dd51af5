"""Messages that wait for their channel. A message is sent at least once."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import sqlalchemy as sa

from chunav_core.settings.alerts import Kind
from chunav_store.database import Database
from chunav_store.schema.alerts import incidents, outbox

_CLAIM = timedelta(minutes=2)  # longer than any send


class Delivery(NamedTuple):
    incident: int
    revision: int
    channel: str
    status: Literal["waiting", "sent", "replaced", "failed"]
    queued_at: datetime
    due_at: datetime
    attempts: int
    sent_at: datetime | None
    error: str | None


def deliveries(database: Database, incident: int) -> list[Delivery]:
    query = outbox.select().filter_by(incident=incident)
    return [Delivery(*row) for row in database.rows(query.order_by(*outbox.primary_key))]


def unsent(database: Database) -> dict[int, list[str]]:
    """The channels that a message has not reached, by incident."""
    query = sa.select(*outbox.c["incident", "channel"]).distinct().order_by("channel")
    channels: dict[int, list[str]] = {}
    for incident, channel in database.rows(query.where(outbox.c.status.in_(["waiting", "failed"]))):
        channels.setdefault(incident, []).append(channel)
    return channels


def sent_since(database: Database, channel: str, since: datetime) -> dict[Kind, int]:
    query = sa.select(incidents.c.kind, sa.func.count().label("sent")).join_from(outbox, incidents)
    query = query.where(outbox.c.channel == channel, outbox.c.sent_at > since)
    return {row.kind: row.sent for row in database.rows(query.group_by(incidents.c.kind))}


def claim(
    database: Database, channel: str, now: datetime, not_of: Collection[Kind] = ()
) -> Delivery | None:
    """The message that has been due longest. No one else gets it unless its sender dies."""
    is_due = [outbox.c.channel == channel, outbox.c.status == "waiting", outbox.c.due_at <= now]
    query = outbox.select().join(incidents).where(*is_due, incidents.c.kind.not_in(not_of))
    for row in database.rows(query.order_by(outbox.c.due_at, outbox.c.incident).limit(1)):
        taking = _update(Delivery(*row)).where(*is_due)
        taking = taking.values(due_at=now + _CLAIM, attempts=outbox.c.attempts + 1)
        for taken in database.rows(taking.returning(outbox)):
            return Delivery(*taken)
    return None


def mark_sent(database: Database, delivery: Delivery, now: datetime) -> None:
    with database.transaction() as connection:
        connection.execute(_update(delivery).values(status="sent", sent_at=now, error=None))


def mark_failed(
    database: Database, delivery: Delivery, error: str, retry_at: datetime | None
) -> None:
    """With no `retry_at`, give up."""
    fate = {"due_at": retry_at} if retry_at else {"status": "failed"}
    with database.transaction() as connection:
        # A silence set during the send has moved `due_at`, and stands.
        unchanged = _update(delivery).filter_by(status="waiting", due_at=delivery.due_at)
        connection.execute(unchanged.values({"error": error} | fate))


def _update(delivery: Delivery) -> sa.Update:
    return outbox.update().filter_by(
        incident=delivery.incident, revision=delivery.revision, channel=delivery.channel
    )
