"""Which posts a question is about."""

from datetime import UTC, datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from chunav_store.rollups import bucket_of
from chunav_store.schema.posts import mentions, posts, rollups

_FILTERS = ("state", "language", "topic", "source")


class Selection(msgspec.Struct, frozen=True, kw_only=True):
    """From `since` up to, but not including, `until`, each rounded down to five minutes.

    An empty filter allows everything. In a trend, `target` and `actor` narrow what counts as
    flagged and leave the judged posts whole.
    """

    since: datetime | None = None
    until: datetime | None = None
    state: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    topic: tuple[int, ...] = ()
    source: tuple[str, ...] = ()
    target: tuple[str, ...] = ()
    actor: tuple[str, ...] = ()  # any of them

    def on_rollups(self, table: sa.Table = rollups) -> list[sa.ColumnElement[bool]]:
        """All but `target` and `actor`, for either table of counts."""
        ends = (end and bucket_of(end) for end in (self.since, self.until))
        return _between(table.c.bucket, *ends) + self._filters(table, _FILTERS)

    def on_posts(self) -> list[sa.ColumnElement[bool]]:
        conditions = self.on_time(posts.c.created_at) + self._filters(posts, (*_FILTERS, "target"))
        if self.actor:
            naming = sa.select(mentions.c.seq).where(mentions.c.actor.in_(self.actor))
            conditions.append(posts.c.seq.in_(naming.correlate(None)))
        return conditions

    def on_time(self, column: sa.ColumnElement[datetime]) -> list[sa.ColumnElement[bool]]:
        ends = (e and datetime.fromtimestamp(bucket_of(e), UTC) for e in (self.since, self.until))
        return _between(column, *ends)

    def _filters(self, table: sa.Table, names: tuple[str, ...]) -> list[sa.ColumnElement[bool]]:
        return [table.c[name].in_(wanted) for name in names if (wanted := getattr(self, name))]


def _between(column: sa.ColumnElement[Any], *ends: Any) -> list[sa.ColumnElement[bool]]:
    start, end = ends
    return [*([column >= start] if start else []), *([column < end] if end else [])]
