"""The posts behind an alarm."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from chunav_core.identities import labelled
from chunav_core.post import UNDATED
from chunav_store.alerts.series import SERIES_COLUMNS, posted_within
from chunav_store.authors import ACCOUNT
from chunav_store.database import Database
from chunav_store.schema.posts import posts

# What an alarm says of its posts.
TOLD_COLUMNS = (
    *posts.c["seq", "created_at", "bucket", "source"],
    ACCOUNT.label("account"),
    *SERIES_COLUMNS,
)


def flagged_posts(database: Database, since: int, until: int) -> list[Any]:
    query = sa.select(*TOLD_COLUMNS).where(posts.c.hate, *posted_within(since, until))
    return database.rows(query.order_by(posts.c.created_at))


def pasted_posts(database: Database, since: datetime, now: datetime, accounts: int) -> list[Any]:
    """Flagged posts, reposts aside, whose `message` that many accounts have posted."""
    counted = [posts.c.hate, posts.c.original.is_(None), posts.c.created_at.between(since, now)]
    counted.append(posts.c.source != UNDATED)
    widespread = sa.select(posts.c.message).where(*counted).group_by(posts.c.message)
    widespread = widespread.having(sa.func.count(sa.distinct(ACCOUNT)) >= accounts)
    query = sa.select(posts.c.message, *TOLD_COLUMNS).where(*counted)
    return database.rows(query.where(posts.c.message.in_(widespread)).order_by("created_at"))


def post_text(database: Database, seq: int) -> str:
    """Without its handles and links. Empty once the post is deleted."""
    rows = database.rows(sa.select(posts.c.text).filter_by(seq=seq))
    return labelled(rows[0].text) if rows else ""
