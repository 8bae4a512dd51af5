"""Live sources: their cursors, their health, and the posts that they have stored."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from chunav_store.database import Database, insert
from chunav_store.schema.posts import posts
from chunav_store.schema.sources import sources

_PAGE = 10_000


class Health(NamedTuple):
    last_contact: datetime | None = None
    last_post: datetime | None = None
    error: str | None = None


def set_active(database: Database, names: Collection[str]) -> None:
    """Mark these sources as the campaign's. The others keep their cursors."""
    with database.transaction() as connection:
        for name in sorted(names):
            adding = insert(connection, sources).values(name=name, active=True)
            connection.execute(adding.on_conflict_do_nothing())
        connection.execute(sources.update().values(active=sources.c.name.in_(names)))


def load_source(database: Database, name: str) -> tuple[dict[str, Any], Health]:
    """The cursor and health of a source that has been active."""
    [row] = database.rows(sa.select(sources).where(sources.c.name == name))
    return row.cursor or {}, Health(row.last_contact, row.last_post, row.error)


def save_source(
    database: Database, name: str, health: Health, cursor: Mapping[str, Any] | None = None
) -> None:
    """Without a cursor, the stored one stays."""
    values = health._asdict() | ({} if cursor is None else {"cursor": cursor})
    with database.transaction() as connection:
        connection.execute(sources.update().where(sources.c.name == name).values(values))


def stored_ids(database: Database, source: str, author: str | None = None) -> Iterator[str]:
    """A page at a time, so that memory stays flat and no transaction stays open."""
    query = sa.select(posts.c.seq, posts.c.id).where(*_standing(source))
    if author is not None:
        query = query.where(posts.c.author == author)
    after = 0
    while page := database.rows(query.where(posts.c.seq > after).order_by("seq").limit(_PAGE)):
        yield from (row.id for row in page)
        after = page[-1].seq


def stored_authors(database: Database, source: str) -> set[str]:
    query = sa.select(posts.c.author).where(*_standing(source)).distinct()
    return {author for (author,) in database.rows(query)}


def latest_texts(database: Database, source: str, most: int) -> dict[str, str]:
    """The last posts stored that are not reposts, by id, oldest first."""
    query = sa.select(posts.c.id, posts.c.text).where(
        *_standing(source), posts.c.repost_of.is_(None)
    )
    rows = database.rows(query.order_by(posts.c.seq.desc()).limit(most))
    return {row.id: row.text for row in reversed(rows)}


def _standing(source: str) -> list[sa.ColumnElement[bool]]:
    return [posts.c.source == source, posts.c.deleted_at.is_(None)]
