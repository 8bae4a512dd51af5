"""How many authors and messages lie behind a count, and which copy came first."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_store.authors import ACCOUNT
from chunav_store.database import Database
from chunav_store.pseudonyms import Pseudonyms, pseudonyms_of
from chunav_store.questions.groups import AIMS, PERIODS, Grouping, Key, group_key
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import Trend
from chunav_store.schema.posts import mentions, posts, rollups
from chunav_store.writing.messages import current_name

_MESSAGE = re.compile("[0-7][0-9a-f]{15}")  # 63 bits
_AUTHORS = sa.func.count(sa.distinct(ACCOUNT))
_NO_AUTHOR = sa.func.count() - sa.func.count(ACCOUNT)


class Spread(NamedTuple):
    """`authors` leaves out the `no_author` posts, and is None if they are all there is."""

    messages: int = 0
    authors: int | None = 0
    no_author: int = 0


SPREAD_MEASURES = (*Spread._fields, *(f"flagged_{name}" for name in Spread._fields))


class Message(NamedTuple):
    """The counts are of the selected copies. The first copy is the earliest in the database."""

    message: str
    posts: int
    flagged: int
    reposts: int
    authors: int | None
    no_author: int
    first_at: datetime
    first_source: str
    first_id: str | None  # None once it is deleted
    text: str | None  # of the earliest copy that is not deleted


def spread(database: Database, selection: Selection, *, flagged: bool = False) -> Spread:
    """Of the posts that match every filter, `target` and `actor` too, or of the flagged ones."""
    return spreads(database, (), selection, ZoneInfo("UTC"), flagged=flagged)[()]


def spreads(
    database: Database,
    by: Sequence[Grouping],
    selection: Selection,
    zone: ZoneInfo,
    *,
    flagged: bool = False,
) -> dict[Key, Spread]:
    """`spread` for each group that has such posts."""
    shown, grouped = [], []
    for grouping in by:
        column = mentions.c.actor if grouping == "actor" else posts.c.get(grouping, posts.c.bucket)
        is_period = grouping in PERIODS
        shown.append(sa.func.min(column) if is_period else column)
        grouped.append(_period(database, grouping, selection, zone) if is_period else column)
    query = sa.select(*shown, sa.func.count(posts.c.message.distinct()), _AUTHORS, _NO_AUTHOR)
    conditions = _matching(selection, flagged)
    if selection.actor:  # indexes alone can find these, and then only they need be read
        matches = (
            sa.select(posts.c.seq)
            .where(*conditions)
            .cte()
            .prefix_with("MATERIALIZED", dialect="postgresql")
        )
        conditions = [posts.c.seq.in_(matches.select())]
    query = query.select_from(posts).where(*conditions).group_by(*grouped)
    if "actor" in by:
        query = query.join(mentions, mentions.c.seq == posts.c.seq)
        query = query.where(mentions.c.actor.in_(selection.actor) if selection.actor else sa.true())
    return {
        group_key(by, values, zone): Spread(messages, _known(authors, no_author), no_author)
        for *values, messages, authors, no_author in database.rows(query)
    }


def with_spreads(
    database: Database, found: Sequence[Trend], selection: Selection, zone: ZoneInfo
) -> list[dict[str, Any]]:
    """The rows of `trends`, with the spread of each one's `posts` and of its `flagged`."""
    by: list[Any] = list(found[0].keys) if found else []
    whole = [grouping for grouping in by if grouping not in AIMS]
    of_posts = spreads(database, whole, selection.whole(), zone)
    of_flagged = spreads(database, by, selection.counted(), zone)
    rows = []
    for trend in found:
        values = (
            *of_posts.get(tuple(trend.keys[grouping] for grouping in whole), Spread()),
            *of_flagged.get(tuple(trend.keys.values()), Spread()),
        )
        rows.append(trend.as_row() | dict(zip(SPREAD_MEASURES, values, strict=True)))
    return rows


def most_pasted(
    database: Database,
    selection: Selection,
    most: int,
    *,
    flagged: bool = False,
    identities: bool = False,
) -> list[Message]:
    """The messages with the most copies, at least two, among the matching or the flagged posts."""
    count = sa.func.count
    top = sa.select(posts.c.message).where(*_matching(selection, flagged)).group_by(posts.c.message)
    top = top.having(count() > 1).order_by(count().desc(), posts.c.message).limit(most)
    query = sa.select(
        posts.c.message,
        count(),
        count().filter(posts.c.hate),
        count().filter(posts.c.original.is_not(None)),
        _AUTHORS,
        _NO_AUTHOR,
        *map(_of_first_copy, ("created_at", "source", "id")),
        _of_first_copy("text", undeleted=True),
        _of_first_copy("author"),
    )
    query = query.where(posts.c.message.in_(top.correlate(None)), *_matching(selection, flagged))
    rows = database.rows(query.group_by(posts.c.message).order_by(count().desc(), posts.c.message))
    names = pseudonyms_of(database)
    return [_shown(Message(*values), author, names, identities) for *values, author in rows]


def find_message(database: Database, typed: str) -> str:
    """What a selection calls the message that users were shown under this id."""
    if not _MESSAGE.fullmatch(id := typed.lower().removeprefix("'")):  # as a CSV file may give it
        raise ChunavError(f"{typed[:40]!r} is not a message's id; exports list them")
    return current_name(database, pseudonyms_of(database).stored_message(id))


def _shown(
    message: Message, first_author: str | None, names: Pseudonyms, identities: bool
) -> Message:
    source, id, text = message.first_source, message.first_id, message.text
    if not identities:
        id, text = id and names.id(source, id, first_author), text and names.text(source, text)
    authors = _known(message.authors, message.no_author)
    shown = names.message(message.message)
    return message._replace(message=shown, authors=authors, first_id=id or None, text=text)


def _of_first_copy(column: str, *, undeleted: bool = False) -> sa.ScalarSelect[Any]:
    copy = posts.alias()
    query = sa.select(copy.c[column]).where(copy.c.message == posts.c.message)
    query = query.where(copy.c.deleted_at.is_(None) if undeleted else sa.true())
    order = (copy.c.created_at, copy.c.original.is_not(None), copy.c.key)
    return query.order_by(*order).limit(1).scalar_subquery()


def _matching(selection: Selection, flagged: bool) -> list[sa.ColumnElement[bool]]:
    return [*selection.on_posts(), *([posts.c.hate] if flagged else [])]


def _known(authors: int | None, no_author: int) -> int | None:
    return None if no_author and not authors else authors


def _period(
    database: Database, period: Grouping, selection: Selection, zone: ZoneInfo
) -> sa.ColumnElement[int]:
    """A number that is equal for the posts of one local hour or day, as clocks change too."""
    query = sa.select(rollups.c.bucket).distinct().where(*selection.on_rollups())
    buckets = sorted(bucket for (bucket,) in database.rows(query)) or [0]
    offsets = [(bucket, _offset(bucket, zone)) for bucket in buckets]
    earlier = [
        (posts.c.bucket < at, old) for (_, old), (at, new) in pairwise(offsets) if old != new
    ]
    local = posts.c.bucket + (sa.case(*earlier, else_=offsets[-1][1]) if earlier else offsets[0][1])
    return (local if period == "day" else posts.c.bucket) - local % PERIODS[period]


def _offset(bucket: int, zone: ZoneInfo) -> int:
    offset = datetime.fromtimestamp(bucket, zone).utcoffset()
    return int(offset.total_seconds()) if offset else 0
