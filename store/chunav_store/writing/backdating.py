"""An edited post counts at the earliest time that any of its versions gives.

Bluesky's edits carry only their own time, and may be stored before the version that they replace.
"""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sa

from chunav_store.database import among
from chunav_store.schema.posts import dropped, posts
from chunav_store.writing.rollups import (
    COUNTED_COLUMNS,
    PostRow,
    bucket_of,
    recount,
    recount_dropped,
)


def backdate(connection: sa.Connection, times: Mapping[str, datetime]) -> None:
    """Move the posts with these keys, kept or filtered, and their counts, back to these times."""
    if not times:
        return

    def later(table: sa.Table, *columns: sa.ColumnElement[object]) -> list[PostRow]:
        query = sa.select(*table.c["key", "created_at"], *columns)
        rows = connection.execute(query.where(among(connection, table.c.key, times))).mappings()
        return [row for row in rows if row["created_at"] > times[row["key"]]]

    for row in later(posts, *COUNTED_COLUMNS):
        moved = {"created_at": times[row["key"]], "bucket": bucket_of(times[row["key"]])}
        connection.execute(posts.update().filter_by(key=row["key"]).values(moved))
        recount(connection, [{**row, **moved}], [row])
    for row in later(dropped, dropped.c.reason):
        moved = {"created_at": times[row["key"]]}
        connection.execute(dropped.update().filter_by(key=row["key"]).values(moved))
        recount_dropped(connection, [{**row, **moved}], [row])
