"""Flagged rates, read from the rollups."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import add
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_core.rates import wilson_interval
from chunav_core.verdict import SEVERITIES, TARGETS
from chunav_store.database import Database
from chunav_store.questions.groups import AIMS, PERIODS, Key, group_column, group_key
from chunav_store.questions.groups import Grouping as Grouping
from chunav_store.questions.selection import Selection
from chunav_store.schema.posts import FACETS, mentions, posts
from chunav_store.writing.rollups import counts_of_a_post
from chunav_store.writing.summaries import counts, longest_period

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

    @classmethod
    def of(cls, keys: dict[str, Any], posts: int, judged: int, flagged: int) -> "Trend":
        if not judged:
            return cls(keys, posts, judged, flagged, None, None, None)
        return cls(
            keys, posts, judged, flagged, flagged / judged, *wilson_interval(flagged, judged)
        )

    def as_row(self) -> dict[str, Any]:
        measures = MEASURES if self.mentions is None else (*MEASURES, "mentions")
        return self.keys | {measure: getattr(self, measure) for measure in measures}


def trends(
    database: Database, by: Sequence[Grouping], selection: Selection, zone: ZoneInfo
) -> list[Trend]:
    """One row for each group that has posts, in order of its keys; one in all for no grouping.

    Posts with no state or topic have the key None. By target, severity or actor, a row's flagged
    posts are those of that kind, and its posts and judged posts are everyone's. To count identity
    hate or fake narratives as flagged, select them.
    A group has a row for each actor that is selected or, if none is, that its posts name.
    """
    groupings = [grouping for grouping in by if grouping not in AIMS]
    by_actor = "actor" in by
    aims = _aims(by, selection)
    seconds = longest_period(by, zone)
    parts = [_sums(groupings, [replace(aim, actor=()) for aim in aims], seconds, by_actor=False)]
    if by_actor or selection.actor:
        parts.append(_sums(groupings, aims, seconds, by_actor=by_actor))

    # By group and actor: posts, judged posts, then each aim's flagged posts.
    nothing = [0] * (2 + len(aims))
    groups: defaultdict[Key, dict[str | None, list[int]]] = defaultdict(dict)
    # One statement, so that both kinds of count are of the same moment.
    for row in database.rows(sa.union_all(*parts)):
        group = groups[group_key(groupings, row[: len(groupings)], zone)]
        actor, *sums = row[len(groupings) :]
        group[actor] = [*map(add, group.get(actor, nothing), sums)]
    if not groupings:
        groups[()].setdefault(None, nothing)

    found = []
    for key, group in groups.items():
        whole = group.pop(None)
        actors = (selection.actor or list(group)) if by_actor else [""]
        for actor, (n, aim) in product(actors, enumerate(aims)):
            named = group.get(actor, nothing) if actor or selection.actor else None
            keys = dict(zip(groupings, key, strict=True)) | {"actor": actor}
            keys = {g: keys[g] if g in keys else getattr(aim, g)[0] for g in by}
            trend = Trend.of(keys, whole[0], whole[1], (named or whole)[2 + n])
            found.append(trend._replace(mentions=named[0]) if named else trend)
    return sorted(found, key=_order)


def matches(trend: Trend, selection: Selection) -> int:
    """How many of the group's posts obey every filter."""
    if selection.on_verdict():
        return trend.flagged
    return trend.posts if trend.mentions is None else trend.mentions


def _aims(by: Sequence[Grouping], selection: Selection) -> list[Selection]:
    """The selection, split by target and severity as asked."""
    aims = [selection.counted()]
    for name, values in (("target", TARGETS), ("severity", SEVERITIES)):
        if name in by:
            chosen = getattr(selection, name) or values
            aims = [replace(aim, **{name: (value,)}) for aim in aims for value in chosen]
    return aims


def _sums(
    groupings: Sequence[Grouping], aims: Sequence[Selection], seconds: int, *, by_actor: bool
) -> sa.Select[*tuple[Any, ...]]:
    """Each actor's; or those of the selected actors together, under ""; or all, under None."""
    selection = aims[0]
    summed: Sequence[sa.ColumnElement[Any]]
    if (replace(selection, actor=()) if by_actor else selection).is_rolled_up():
        facets = [grouping for grouping in groupings if grouping not in PERIODS]
        facets += ["actor"] if by_actor or selection.actor else []
        source = counts(selection, facets, seconds)
        summed = [*source.c["posts", "judged"], *(_flagged(source, aim) for aim in aims)]
    else:
        source = _of_posts(aims, by_actor)
        summed = [*source.c][-2 - len(aims) :]
    columns = [group_column(source, grouping) for grouping in groupings]
    actor = source.c.actor if by_actor else sa.literal("" if selection.actor else None, sa.Text)
    query = sa.select(*columns, actor, *map(sa.func.sum, summed))
    query = query.group_by(*columns, *([actor] if by_actor else []))
    return query.having(sa.func.sum(source.c.posts) > 0)


def _flagged(source: sa.Subquery, aim: Selection) -> sa.ColumnElement[int]:
    kind = "identity" if aim.identity_hate else "fake" if aim.fake else "flagged"
    count = reduce(add, source.c[tuple(set(aim.severity)) or (kind,)])
    if aim.target or (aim.fake and aim.flagged):
        return sa.case((source.c.target.in_(aim.target or TARGETS), count), else_=0)
    return count


def _of_posts(aims: Sequence[Selection], by_actor: bool) -> sa.Subquery:
    """A row for each post, or for each actor that it names. It ends with what `_sums` sums."""
    selection, ones = aims[0], counts_of_a_post()
    query = sa.select(*posts.c["bucket", *FACETS])
    if by_actor:
        query = query.add_columns(mentions.c.actor).join(mentions, mentions.c.seq == posts.c.seq)
    flags = (sa.case((sa.and_(*aim.on_verdict()), 1), else_=0).label(None) for aim in aims)
    query = query.add_columns(ones["posts"].label("posts"), ones["judged"].label("judged"), *flags)
    return query.where(*replace(selection.whole(), actor=selection.actor).on_posts()).subquery()


def _order(trend: Trend) -> list[tuple[bool, Any]]:
    return [
        (key is None, SEVERITIES.index(key) if name == "severity" else key)
        for name, key in trend.keys.items()
    ]
