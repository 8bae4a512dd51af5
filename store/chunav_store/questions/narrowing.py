"""The further selections that browsing needs, and how many posts one has when."""

from collections import Counter
from datetime import date, datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_store.alerts.incident_posts import in_incident
from chunav_store.alerts.incidents import Incident
from chunav_store.database import Database
from chunav_store.questions.groups import Grouping, group_key
from chunav_store.questions.selection import Conditions, Selection
from chunav_store.questions.trends import matches, trends
from chunav_store.schema.posts import posts


class Browsing(Selection, frozen=True, kw_only=True):
    """The state "" and the topic 0 select the posts that have none, as they do in the rollups."""

    def on_facets(self, table: sa.Table) -> Conditions:
        lacking = [name for name in ("state", "topic") if not all(getattr(self, name))]
        others = Selection.on_facets(replace(self, **dict.fromkeys(lacking, ())), table)
        columns = (table.c[name] for name in lacking)
        return others + [c.in_(getattr(self, c.name)) | c.is_(None) for c in columns]


class Narrowed(Browsing, frozen=True, kw_only=True):
    """For listing and exporting posts, and never for `trends`: the rollups know none of this."""

    incident: Incident | None = None
    not_identity_hate: bool = False
    not_flagged: bool = False

    def is_rolled_up(self) -> bool:
        return False

    def on_posts(self) -> Conditions:
        return [
            *super().on_posts(),
            *([in_incident(self.incident)] if self.incident else []),
            *([posts.c.hate, ~posts.c.identity_hate] if self.not_identity_hate else []),
            *([~posts.c.hate] if self.not_flagged else []),
        ]


def volumes(
    database: Database, selection: Selection, step: Grouping, zone: ZoneInfo, most: int
) -> dict[date | datetime, int] | None:
    """Matching posts by period, in order. None if over `most` would have to be read to say."""
    if selection.is_rolled_up():
        found = trends(database, [step], selection, zone)
        return {trend.keys[step]: n for trend in found if (n := matches(trend, selection))}
    some = sa.select(posts.c.bucket).where(*selection.on_posts()).limit(most + 1).subquery()
    query = sa.select(some.c.bucket, sa.func.count()).group_by(some.c.bucket)
    counts: Counter[date | datetime] = Counter()
    for bucket, count in database.rows(query.order_by(some.c.bucket)):
        counts[group_key([step], [bucket], zone)[0]] += count
    return dict(counts) if counts.total() <= most else None
