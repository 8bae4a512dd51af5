"""What a database holds, in a form that can be compared with another's."""

import sqlalchemy as sa

from chunav_store.schema import posts as tables
from chunav_store.schema.posts import COUNTS, mentions, posts
from chunav_store.schema.summaries import SUMMARIES
from chunav_store.writing.summaries import summarise


def contents(database, topics=True):
    """The posts and all that is derived from them, less the order and time of storing."""
    summarise(database)
    columns = [c for c in posts.c if c.name not in ("seq", "stored_at", "deleted_at")]
    queries = {
        "posts": sa.select(*columns, posts.c.deleted_at.is_(None)),
        "mentions": sa.select(posts.c.key, mentions.c.actor).where(mentions.c.seq == posts.c.seq),
    }
    for table in (tables.rollups, tables.actor_rollups, tables.dropped, tables.dropped_rollups):
        queries[table.name] = table.select()
    for *_, table in SUMMARIES:  # which keep a row whose posts have all moved to others
        queries[table.name] = table.select().where(sa.or_(*(c != 0 for c in table.c[COUNTS])))
    if not topics:
        queries = {name: _without_topics(query.subquery()) for name, query in queries.items()}
    return {name: sorted(map(repr, database.rows(query))) for name, query in queries.items()}


def _without_topics(rows):
    kept = [column for column in rows.c if column.name not in ("topic", "awaits_topic")]
    if "judged" not in rows.c:
        return sa.select(*kept)
    keys = [column for column in kept if column.name not in COUNTS]
    return sa.select(*keys, *map(sa.func.sum, rows.c[COUNTS])).group_by(*keys)
