"""Which posts a question is about."""

from datetime import UTC, datetime
from typing import Any

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from chunav_store.questions.search import matching
from chunav_store.schema.posts import FACETS, mentions, posts, rollups
from chunav_store.writing.rollups import bucket_of

Conditions = list[sa.ColumnElement[bool]]


class Selection(msgspec.Struct, frozen=True, kw_only=True):
    """From `since` up to, but not including, `until`, each rounded down to five minutes.

    An empty filter allows everything, and one with several values allows any of them. A list of
    posts obeys every filter.
    """

    since: datetime | None = None
    until: datetime | None = None
    state: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    topic: tuple[int, ...] = ()
    source: tuple[str, ...] = ()
    search: str = ""  # as `chunav_core.search.parse_search` reads it
    message: str = ""  # the copies of this one

    # In a trend, these narrow what counts as flagged and leave the judged posts whole.
    target: tuple[str, ...] = ()
    actor: tuple[str, ...] = ()
    severity: tuple[str, ...] = ()
    identity_hate: bool = False
    fake: bool = False  # hateful or not, unless another filter asks for hate
    flagged: bool = False

    def whole(self) -> "Selection":
        """The posts that a rate is over."""
        flags = dict.fromkeys(("identity_hate", "fake", "flagged"), False)
        return replace(self, target=(), actor=(), severity=(), **flags)

    def counted(self) -> "Selection":
        """The posts that a rate counts as flagged."""
        return self if self.fake else replace(self, flagged=True)

    def is_rolled_up(self) -> bool:
        """Whether the rollups can count it, which is quick. If not, the posts themselves must."""
        kinds = self.identity_hate + self.fake + bool(self.severity)
        return kinds <= 1 and len(self.actor) <= 1 and not (self.search or self.message)

    def on_rollups(self, table: sa.Table = rollups) -> Conditions:
        """The times and facets alone."""
        ends = (end and bucket_of(end) for end in (self.since, self.until))
        return _between(table.c.bucket, *ends) + self.on_facets(table)

    def on_facets(self, table: sa.Table) -> Conditions:
        return self._among(table, *FACETS, *({"actor"} & set(table.c.keys())))

    def on_posts(self) -> Conditions:
        ends = (e and datetime.fromtimestamp(bucket_of(e), UTC) for e in (self.since, self.until))
        conditions = _between(posts.c.created_at, *ends) + self.on_facets(posts) + self.on_verdict()
        if self.actor:
            naming = sa.select(mentions.c.seq).where(mentions.c.actor.in_(self.actor))
            conditions.append(posts.c.seq.in_(naming.correlate(None)))
        if self.message:
            conditions.append(posts.c.message == self.message)
        return conditions + matching(self.search)

    def on_verdict(self) -> Conditions:
        # Said even where it is implied, so that the index of flagged posts can serve.
        hate = bool(self.flagged or self.target or self.severity or self.identity_hate)
        flags = {"hate": hate, "identity_hate": self.identity_hate, "fake": self.fake}
        wanted: Conditions = [posts.c[name] for name, is_wanted in flags.items() if is_wanted]
        return wanted + self._among(posts, "target", "severity")

    def _among(self, table: sa.Table, *names: str) -> Conditions:
        return [table.c[name].in_(wanted) for name in names if (wanted := getattr(self, name))]


def _between(column: sa.ColumnElement[Any], *ends: Any) -> Conditions:
    start, end = ends
    return [*([column >= start] if start else []), *([column < end] if end else [])]
