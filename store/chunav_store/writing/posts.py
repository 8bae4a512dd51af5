"""The one write: a batch's posts, verdicts, edits, deletions and counts."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import asdict

from chunav_core.copies import marks_of
from chunav_core.filter import DropReason
from chunav_core.places import Placement
from chunav_core.post import LATEST, Deletion, Post
from chunav_core.reposts import completes, without_credit
from chunav_core.search import searchable
from chunav_core.verdict import Judgement
from chunav_store.alerts.phrase_hits import search_again
from chunav_store.database import Database, among
from chunav_store.schema.posts import dropped, mentions, posts
from chunav_store.writing.backdating import backdate
from chunav_store.writing.bulk import add_rows, filled_columns
from chunav_store.writing.deletions import bury, erase_buried, keep_erased
from chunav_store.writing.messages import assign_messages
from chunav_store.writing.rollups import (
    COUNTED_COLUMNS,
    PostRow,
    bucket_of,
    recount,
    recount_dropped,
)
from chunav_store.writing.summaries import MOST_FRESH, summarise

_Row = dict[str, Any]
_in_order = itemgetter(*filled_columns(posts))
_REPLACED_COLUMNS = (*posts.c["seq", "id", "text", "deleted_at"], *COUNTED_COLUMNS)
_UNEDITED = datetime.min.replace(tzinfo=UTC)


class JudgedPost(NamedTuple):
    post: Post
    judgement: Judgement
    placement: Placement | None = None
    topic: int | None = None
    actors: Collection[str] = ()


class Written(NamedTuple):
    new: int
    edited: int


def unseen(database: Database, arrivals: Sequence[Post]) -> list[Post]:
    """Those of which this version is not stored, or is stored cut short."""
    keys = [post.key for post in arrivals]
    with database.transaction() as connection:
        query = sa.select(*posts.c["key", "edited_at", "text"])
        rows = connection.execute(query.where(among(connection, posts.c.key, keys)))
        known = {(key, edited_at): text for key, edited_at, text in rows}
    return [
        post
        for key, post in zip(keys, arrivals, strict=True)
        if (text := known.get((key, post.edited_at))) is None or completes(post.text, text)
    ]


def apply_batch(
    database: Database,
    kept: Sequence[JudgedPost],
    drops: Mapping[Post, DropReason],
    deletions: Collection[Deletion],
) -> Written:
    """Commit it all or nothing. Neither repeating nor reordering batches changes the outcome.

    Each post ends as its newest version, be that one kept or dropped, at its earliest's time.
    """
    rows = [_row(judged) for judged in kept]
    drop_rows = [
        {"key": post.key, "created_at": post.created_at, "edited_at": post.edited_at, "reason": why}
        for post, why in drops.items()
    ]
    marks = marks_of([judged.post.text for judged in kept])
    summarise(database, above=MOST_FRESH)
    with database.writing() as connection:
        now = datetime.now(UTC)
        bury(connection, {deletion.key for deletion in deletions}, now)
        # Outdated versions leave their marks too, as they would have done had they come first.
        for row, message in zip(rows, assign_messages(connection, marks), strict=True):
            row.update(message=message, stored_at=now)
        return _keep_newest(connection, rows + drop_rows)


def _keep_newest(connection: sa.Connection, versions: list[_Row]) -> Written:
    keys = {version["key"] for version in versions}
    stored = _find(connection, posts, keys, *_REPLACED_COLUMNS)
    filtered = _find(connection, dropped, keys, dropped.c.reason)
    newest: dict[str, _Row] = {}
    earliest: dict[str, datetime] = {}  # of the edited posts
    new = edited = 0
    for version in sorted(versions, key=_rank):
        key = version["key"]
        last = newest.get(key) or stored.get(key) or filtered.get(key)
        if last and (last["edited_at"] or version["edited_at"]):
            times = (last["created_at"], version["created_at"])
            earliest[key] = min(earliest.get(key, LATEST), *times)
        if last is None or _supersedes(version, last):
            newest[key] = version
            if _is_kept(version):
                is_edit = last is not None and _is_kept(last)
                new, edited = new + (not is_edit), edited + is_edit

    if outdated := filtered.keys() & newest.keys():
        connection.execute(dropped.delete().where(among(connection, dropped.c.key, outdated)))
    drops = [version for version in newest.values() if not _is_kept(version)]
    add_rows(connection, dropped, [*map(itemgetter(*filled_columns(dropped)), drops)])
    recount_dropped(connection, drops, [filtered[key] for key in outdated])
    rows = [version for version in newest.values() if _is_kept(version)]
    _replace(connection, [row for key, row in stored.items() if key in newest], rows)
    backdate(connection, earliest)
    return Written(new, edited)


def _replace(connection: sa.Connection, old: list[PostRow], rows: list[_Row]) -> None:
    """Put `rows` in the place of `old`. An edited post keeps its `seq`."""
    keep_erased(old, rows)
    erase_buried(connection, rows)
    seqs = {row["key"]: row["seq"] for row in old}
    edits = [row | {"at": seqs[row["key"]]} for row in rows if row["key"] in seqs]
    if old:
        connection.execute(
            mentions.delete().where(among(connection, mentions.c.seq, seqs.values()))
        )
    if gone := seqs.keys() - {row["key"] for row in edits}:
        connection.execute(posts.delete().where(among(connection, posts.c.key, gone)))
    if edits:
        connection.execute(posts.update().where(posts.c.seq == sa.bindparam("at")), edits)
        search_again(connection, [row["at"] for row in edits if not row["edited_at"]])
    add_rows(connection, posts, [_in_order(row) for row in rows if row["key"] not in seqs])
    if named := {row["key"]: row["actors"] for row in rows if row["actors"]}:
        numbering = sa.select(*posts.c["key", "seq"]).where(among(connection, posts.c.key, named))
        numbered = connection.execute(numbering).all()
        add_rows(connection, mentions, [(a, seq) for key, seq in numbered for a in named[key]])
    recount(connection, rows, old)


def _find(
    connection: sa.Connection,
    table: sa.Table,
    keys: Collection[str],
    *columns: sa.ColumnElement[Any],
) -> dict[str, PostRow]:
    query = sa.select(*table.c["key", "created_at", "edited_at"], *columns)
    query = query.where(among(connection, table.c.key, keys))
    return {row["key"]: row for row in connection.execute(query).mappings()}


def _is_kept(version: PostRow) -> bool:
    return "reason" not in version


def _supersedes(version: PostRow, last: PostRow) -> bool:
    if _rank(version) != _rank(last):
        return _rank(version) > _rank(last)
    return _is_kept(version) and completes(version["text"], last["text"])


def _rank(version: PostRow) -> tuple[datetime, bool]:
    return version["edited_at"] or _UNEDITED, _is_kept(version)


def _original(post: Post) -> str | None:
    if post.repost_of:
        return Deletion(source=post.source, id=post.repost_of).key
    return "" if without_credit(post.text) != post.text else None


def _row(judged: JudgedPost) -> _Row:
    post = judged.post
    row = asdict(post)
    del row["fingerprint"]
    for name, value in row.items():
        if isinstance(value, str) and "\x00" in value:  # which Postgres refuses
            row[name] = value.replace("\x00", "")
    row["created_at"] = post.created_at.astimezone(UTC)
    state, basis = judged.placement or (None, None)
    row.update(
        asdict(judged.judgement),
        key=post.key,
        words=searchable(post.text),
        original=_original(post),
        bucket=bucket_of(post.created_at),
        deleted_at=None,
        state=state,
        state_basis=basis,
        actors=sorted(judged.actors),
        topic=judged.topic,
        awaits_topic=judged.topic is None,
    )
    return row
