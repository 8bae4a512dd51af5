"""Flagged rates, read from the rollups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_core.rates import wilson_interval
from chunav_core.verdict import TARGETS
from chunav_store.database import Database
from chunav_store.groups import AIMS, Key, group_column, group_key
from chunav_store.groups import Grouping as Grouping
from chunav_store.schema.posts import actor_rollups, posts, rollups
from chunav_store.selection import Selection

MEASURES = ("posts", "judged", "flagged", "rate", "low", "high")


class Trend(NamedTuple):
    """`rate` is `flagged / judged`, with its 95% interval; all None if none was judged."""

    keys: dict[str, Any]
    posts: int
    judged: int
    flagged: int
    rate: float | None
    low: float | None
    high: float | None
    mentions: int | None = None  # the posts that name the actor, flagged or not

    def as_row(self) -> dict[str, Any]:
        measures = MEASURES if self.mentions is None else (*MEASURES, "mentions")
        return self.keys | {measure: getattr(self, measure) for measure in measures}


def trends(
    database: Database, by: Sequence[Grouping], selection: Selection, zone: ZoneInfo
) -> list[Trend]:
    """One row for each group that has posts, in order of its keys; one in all for no grouping.

    Posts with no state or topic have the key None. By target or actor, a row's flagged posts are
    those aimed at that target or naming that actor, and its posts and judged posts are everyone's.
    A group has a row for each actor that is selected or, if none is, that its posts name.
    """
    groupings = [grouping for grouping in by if grouping not in AIMS]
    by_actor = "actor" in by
    parts = [_counts(rollups, groupings, selection, sa.null())]
    if by_actor or selection.actor:
        parts.append(_actor_counts(groupings, selection, by_actor))

    everyone: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    named: defaultdict[Key, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    # One statement, so that both kinds of count are of the same moment.
    for *values, actor, size, judged, target, flagged in database.rows(sa.union_all(*parts)):
        key = group_key(groupings, values, zone)
        counts = everyone[key] if actor is None else named[key][actor]
        counts["posts"] += int(size)
        counts["judged"] += int(judged)
        counts[target] += int(flagged)
    if not groupings:
        everyone.setdefault((), Counter())

    targets = selection.target or TARGETS
    aims = [(target,) for target in targets] if "target" in by else [targets]
    found = []
    for key, whole in everyone.items():
        actors = (selection.actor or list(named[key])) if by_actor else [""]
        for actor, aim in product(actors, aims):
            counts = named[key][actor] if actor or selection.actor else whole
            keys = dict(zip(groupings, key, strict=True)) | {"target": aim[0], "actor": actor}
            flagged = sum(counts[target] for target in aim)
            trend = _trend({g: keys[g] for g in by}, whole["posts"], whole["judged"], flagged)
            found.append(trend if counts is whole else trend._replace(mentions=counts["posts"]))
    return sorted(found, key=lambda t: [(key is None, key) for key in t.keys.values()])


def _actor_counts(
    groupings: Sequence[Grouping], selection: Selection, by_actor: bool
) -> sa.Select[*tuple[Any, ...]]:
    """Each actor's counts, or those of the selected ones together, under the name ""."""
    together = sa.literal("", sa.Text)
    if by_actor or len(selection.actor) == 1:
        actor = actor_rollups.c.actor
        query = _counts(actor_rollups, groupings, selection, actor if by_actor else together)
        wanted = actor.in_(selection.actor) if selection.actor else sa.true()
        return query.where(wanted).group_by(actor)
    # A post can name several of them, and only the posts themselves can count it once.
    columns = [group_column(posts, grouping) for grouping in groupings]
    judged, flagged = sa.func.count(posts.c.hate), sa.func.count().filter(posts.c.hate)
    query = sa.select(*columns, together, sa.func.count(), judged, posts.c.target, flagged)
    return query.where(*replace(selection, target=()).on_posts()).group_by(*columns, posts.c.target)


def _counts(
    table: sa.Table,
    groupings: Sequence[Grouping],
    selection: Selection,
    actor: sa.ColumnElement[Any],
) -> sa.Select[*tuple[Any, ...]]:
    columns = [group_column(table, grouping) for grouping in groupings]
    size, judged, flagged = map(sa.func.sum, table.c["posts", "judged", "flagged"])
    query = sa.select(*columns, actor, size, judged, table.c.target, flagged)
    return query.where(*selection.on_rollups(table)).group_by(*columns, table.c.target)


def _trend(keys: dict[str, Any], size: int, judged: int, flagged: int) -> Trend:
    if not judged:
        return Trend(keys, size, judged, flagged, None, None, None)
    return Trend(keys, size, judged, flagged, flagged / judged, *wilson_interval(flagged, judged))
