"""The posts that a selection matches: a page of them, how many, or all."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_store.database import Database, among
from chunav_store.pseudonyms import Pseudonyms, pseudonyms_of
from chunav_store.questions.search import matching
from chunav_store.questions.selection import Conditions, Selection
from chunav_store.questions.trends import matches, trends
from chunav_store.schema.posts import posts

_AT_ONCE = 5_000
_SEARCHED_FIRST = 20_000
_NEWEST_FIRST = (posts.c.created_at.desc(), posts.c.seq.desc())


class ListedPost(NamedTuple):
    """Without identities, `author` is the pseudonym, `key`, `id` and `text` name nobody, and
    `url`, `location` and `geotag` are None. A deleted or purged post has a verdict and no text.

    `message` is the id that users see, which `find_message` turns into a selection's.
    """

    seq: int
    key: str
    source: str
    id: str
    created_at: datetime
    author: str | None
    url: str | None
    location: str | None
    geotag: str | None
    language: str
    state: str | None
    topic: int | None
    actors: list[str]
    hate: bool | None
    hate_score: float
    identity_hate: bool | None
    identity_score: float
    target: str | None
    severity: str | None
    fake: bool | None
    fake_score: float
    model: str
    message: str
    deleted_at: datetime | None
    text: str
    copies: int = 1  # the selected posts that this row stands for


_LISTED = sa.select(*posts.c[ListedPost._fields[:-1]]).order_by(*_NEWEST_FIRST)


def find_posts(
    database: Database,
    selection: Selection,
    *,
    identities: bool,
    limit: int,
    offset: int = 0,
    grouped: bool = False,
) -> list[ListedPost]:
    """Newest first. If `grouped`, each message has one row: its newest selected copy."""
    names = pseudonyms_of(database)
    with database.transaction() as connection:
        find = _newest_of_each_message if grouped else _newest
        page = find(connection, selection, offset + limit)[offset:]
        query = _LISTED.where(among(connection, posts.c.seq, [row.seq for row in page]))
        rows = connection.execute(query).all()
        copies = _copies(connection, selection, [row.message for row in rows]) if grouped else {}
    return [_listed((*row, copies.get(row.message, 1)), names, identities) for row in rows]


def count_posts(database: Database, selection: Selection, *, most: int | None = None) -> int:
    """How many posts, copies and all. A search is slow to count, so it stops at `most`.

    A result equal to `most` therefore means at least that many.
    """
    if selection.is_rolled_up():
        return matches(trends(database, (), selection, ZoneInfo("UTC"))[0], selection)
    some = sa.select(posts.c.seq).where(*selection.on_posts()).limit(most).subquery()
    return database.rows(sa.select(sa.func.count()).select_from(some))[0][0]


def all_posts(
    database: Database, selection: Selection, *, identities: bool, grouped: bool = False
) -> Iterator[ListedPost]:
    """Every page of `find_posts`, as of one moment, without holding them in memory."""
    names = pseudonyms_of(database)
    query = _LISTED.where(*selection.on_posts())
    if grouped:
        turn = sa.func.row_number().over(partition_by=posts.c.message, order_by=_NEWEST_FIRST)
        copies = sa.func.count().over(partition_by=posts.c.message)
        ranking = sa.select(posts.c.seq, turn.label("turn"), copies.label("copies"))
        ranked = ranking.where(*selection.on_posts()).subquery()
        query = _LISTED.add_columns(ranked.c.copies).join(ranked, ranked.c.seq == posts.c.seq)
        query = query.where(ranked.c.turn == 1)
    with database.transaction() as connection:
        for row in connection.execute(query.execution_options(yield_per=_AT_ONCE)):
            yield _listed(row, names, identities)


def _newest(
    connection: sa.Connection, selection: Selection, most: int, also: Conditions | None = None
) -> Sequence[Any]:
    def first(source: sa.FromClause) -> Sequence[Any]:
        order = (source.c.created_at.desc(), source.c.seq.desc())
        query = sa.select(*source.c["seq", "created_at", "message"]).order_by(*order)
        return connection.execute(query.limit(most)).all()

    candidates = sa.select(*posts.c["seq", "created_at", "message"]).where(*also or ())
    if not selection.search or connection.dialect.name == "sqlite":
        return first(candidates.where(*selection.on_posts()).subquery())
    # Postgres cannot tell how common a word is, and either plan takes minutes on the wrong one.
    # So look among the newest posts, and if too few match, start from the index of words.
    is_match = sa.and_(sa.true(), *matching(selection.search, indexed=False)).label("is_match")
    newest = candidates.add_columns(is_match).where(*replace(selection, search="").on_posts())
    sample = newest.order_by(*_NEWEST_FIRST).limit(_SEARCHED_FIRST).subquery()
    if len(found := first(sample.select().where(sample.c.is_match).subquery())) == most:
        return found
    return first(candidates.where(*selection.on_posts()).cte().prefix_with("MATERIALIZED"))


def _newest_of_each_message(
    connection: sa.Connection, selection: Selection, most: int
) -> Sequence[Any]:
    newest: dict[str, Any] = {}
    also: Conditions = []
    while len(newest) < most:
        rows = _newest(connection, selection, 2 * most, also)
        for row in rows:
            newest.setdefault(row.message, row)
        if len(rows) < 2 * most:
            break
        unseen = posts.c.message.not_in(list(newest))
        also = [posts.c.created_at <= rows[-1].created_at, unseen]
    return list(newest.values())[:most]


def _copies(connection: sa.Connection, selection: Selection, messages: list[str]) -> dict[str, int]:
    query = sa.select(posts.c.message, sa.func.count()).group_by(posts.c.message)
    query = query.where(among(connection, posts.c.message, messages))
    query = query.where(*replace(selection, search="").on_posts())
    return dict(connection.execute(query.where(*matching(selection.search, indexed=False))).all())


def _listed(row: Sequence[Any], names: Pseudonyms, identities: bool) -> ListedPost:
    post = ListedPost(*row)
    message = names.message(post.message)
    if identities:
        return post._replace(message=message)
    return post._replace(
        message=message,
        key=names.post_key(post.source, post.key),
        id=names.id(post.source, post.id, post.author),
        author=names.author(post.source, post.author),
        text=names.text(post.source, post.text),
        url=None,
        location=None,
        geotag=None,
    )
