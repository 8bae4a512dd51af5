"""What the database holds, beyond the rates."""

from datetime import UTC, datetime

import sqlalchemy as sa

from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.schema.posts import dropped_rollups, rollups
from chunav_store.writing.summaries import counts


def time_span(database: Database) -> tuple[datetime, datetime] | None:
    """The starts of the first and the last five minutes that have posts."""
    ends = (
        sa.select(end(rollups.c.bucket)).scalar_subquery() for end in (sa.func.min, sa.func.max)
    )
    first, last = database.rows(sa.select(*ends))[0]
    if first is None:
        return None
    return datetime.fromtimestamp(first, UTC), datetime.fromtimestamp(last, UTC)


def named_actors(database: Database) -> set[str]:
    """The id of every actor that a stored post names, whether or not the campaign still has it."""
    named = counts(Selection(), ["actor"])
    query = sa.select(named.c.actor).group_by(named.c.actor).having(sa.func.sum(named.c.posts) > 0)
    return {actor for (actor,) in database.rows(query)}


def dropped_counts(database: Database, selection: Selection) -> dict[str, int]:
    """Filtered posts by reason. They were never judged, so only the selection's times apply."""
    reason, size = dropped_rollups.c.reason, sa.func.sum(dropped_rollups.c.posts)
    period = Selection(since=selection.since, until=selection.until).on_rollups(dropped_rollups)
    query = sa.select(reason, size).where(*period).group_by(reason).having(size > 0)
    return {row[0]: row[1] for row in database.rows(query.order_by(reason))}
