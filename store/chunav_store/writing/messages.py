"""Which message each text is a copy of."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from chunav_store.database import Database, among, array
from chunav_store.schema.posts import fresh_marks, marks, merged_messages, posts

_COLUMNS = ("mark", "message")
_MOST_FRESH = 200_000


def assign_messages(connection: sa.Connection, texts: Sequence[Sequence[int]]) -> list[str]:
    """The message of each text, given its marks. Call it within `Database.writing`.

    A message is all the texts that shared marks connect, and is named by the least of their first
    marks. So a new text can join two stored messages or rename one, and their posts follow.
    """
    known = _known(connection, {mark for text in texts for mark in text})
    parents: dict[int, int] = {}

    def root(message: int) -> int:
        while (parent := parents.get(message, message)) != message:
            parents[message] = parents.get(parent, parent)  # shortens the path for next time
            message = parents[message]
        return message

    seen = dict(known)
    for text in texts:
        joined = {root(m) for m in {text[0], *(seen.setdefault(mark, text[0]) for mark in text)}}
        if len(joined) > 1:
            parents |= dict.fromkeys(joined, min(joined))
    _remember(connection, {mark: root(seen[mark]) for mark in sorted(seen.keys() - known.keys())})
    _merge(connection, {old: root(old) for old in set(known.values()) if root(old) != old})
    return [_name(root(text[0])) for text in texts]


def current_name(database: Database, message: str) -> str:
    """What a message is called, now that later copies may have joined it."""
    query = sa.select(merged_messages.c.message).filter_by(was=int(message, 16))
    return next((_name(now) for (now,) in database.rows(query)), message)


def former_names(database: Database, message: str) -> list[str]:
    """What a message, or a part of it, was called before later copies joined it."""
    query = sa.select(merged_messages.c.was).filter_by(message=int(message, 16))
    return [_name(was) for (was,) in database.rows(query)]


def _name(message: int) -> str:
    return f"{message:016x}"


def _known(connection: sa.Connection, wanted: set[int]) -> dict[int, int]:
    in_order = sorted(wanted)
    queries = (
        sa.select(table.c.mark, sa.func.coalesce(merged_messages.c.message, table.c.message))
        .outerjoin(merged_messages, merged_messages.c.was == table.c.message)
        .where(among(connection, table.c.mark, in_order))
        for table in (marks, fresh_marks)
    )
    return dict(connection.execute(sa.union_all(*queries)).all())


def _remember(connection: sa.Connection, messages: Mapping[int, int]) -> None:
    """In one statement, as there are up to ten marks to a post."""
    if connection.dialect.name != "sqlite":
        columns = (list(messages), list(messages.values()))
        rows = sa.select(*(sa.func.unnest(array(c, sa.BigInteger())) for c in columns))
        connection.execute(marks.insert().from_select(_COLUMNS, rows))
        return
    # SQLite writes a whole page for each mark that lands in a large table, so they gather first.
    pairs = sa.func.json_each(sa.literal(messages, sa.JSON)).table_valued("key", "value")
    rows = sa.select(sa.cast(pairs.c["key"], sa.Integer), pairs.c.value)
    connection.execute(fresh_marks.insert().from_select(_COLUMNS, rows))
    if connection.scalars(sa.select(sa.func.count()).select_from(fresh_marks)).one() > _MOST_FRESH:
        connection.execute(marks.insert().from_select(_COLUMNS, fresh_marks.select()))
        connection.execute(fresh_marks.delete())


def _merge(connection: sa.Connection, renamed: Mapping[int, int]) -> None:
    if not renamed:
        return
    for table, spell in ((merged_messages, int), (posts, _name)):
        connection.execute(
            table.update()
            .where(table.c.message == sa.bindparam("old"))
            .values(message=sa.bindparam("new")),
            [{"old": spell(old), "new": spell(new)} for old, new in renamed.items()],
        )
    connection.execute(
        merged_messages.insert(), [{"was": old, "message": new} for old, new in renamed.items()]
    )
