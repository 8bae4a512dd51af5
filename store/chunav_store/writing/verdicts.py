"""New verdicts for stored posts, with their counts moved in the same transaction."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from msgspec.structs import asdict

from chunav_core.verdict import Judgement
from chunav_store.database import Database, among
from chunav_store.questions.selection import Selection
from chunav_store.schema.posts import posts
from chunav_store.writing.rollups import COUNTED_COLUMNS, recount
from chunav_store.writing.summaries import MOST_FRESH, summarise

Judge = Callable[[Sequence[str]], Sequence[Judgement]]
_LISTED_AT_ONCE = 50_000
_HAS_TEXT = posts.c.deleted_at.is_(None)


class Outdated(NamedTuple):
    """Posts that another model judged."""

    by_model: Counter[str]  # of those with their text
    erased: int  # deleted or purged, so they can never be judged again


class Rejudged(NamedTuple):
    posts: int = 0
    newly_flagged: int = 0
    no_longer_flagged: int = 0


def outdated(database: Database, selection: Selection, model: str) -> Outdated:
    sizes = sa.select(posts.c.model, sa.func.count().filter(_HAS_TEXT), sa.func.count())
    sizes = sizes.where(posts.c.model != model, *selection.on_posts())
    rows = database.rows(sizes.group_by(posts.c.model))
    by_model = Counter({name: whole for name, whole, _ in rows if whole})
    return Outdated(by_model, sum(stored - whole for _, whole, stored in rows))


def rejudge(
    database: Database, selection: Selection, model: str, judge: Judge, batch_size: int
) -> Iterator[Rejudged]:
    """Give `judge`'s verdict to each post of another model. Yields once a batch is committed.

    Each post names its model, so a run that is killed leaves nothing to tidy or remember.
    """
    is_due = (posts.c.model != model) & _HAS_TEXT
    for seqs in _newest_first(database, sa.and_(is_due, *selection.on_posts()), batch_size):
        with database.transaction() as connection:
            query = sa.select(*posts.c["seq", "text"]).where(among(connection, posts.c.seq, seqs))
            texts = {row.seq: row.text for row in connection.execute(query.where(is_due))}
        if texts:
            verdicts = dict(zip(texts, judge(list(texts.values())), strict=True))
            summarise(database, above=MOST_FRESH)
            yield _replace_verdicts(database, texts, verdicts)
    summarise(database)


def _newest_first(
    database: Database, is_due: sa.ColumnElement[bool], size: int
) -> Iterator[list[int]]:
    """In order of time, so that the two models always meet at one moment.

    The spike detector knows that for a change of model. A changing mix would look like a surge.
    """
    order = posts.c["created_at", "seq"]
    query = sa.select(*order).where(is_due).order_by(*map(sa.desc, order)).limit(_LISTED_AT_ONCE)
    rest = query
    while page := database.rows(rest):
        for start in range(0, len(page), size):
            yield [seq for _, seq in page[start : start + size]]
        time, seq = page[-1]
        is_past = (posts.c.created_at < time) | (posts.c.seq < seq)
        rest = query.where(posts.c.created_at <= time, is_past)


def _replace_verdicts(
    database: Database, texts: dict[int, str], verdicts: dict[int, Judgement]
) -> Rejudged:
    """A post that was edited or erased while it was being judged is left as it is."""
    with database.writing() as connection:
        query = sa.select(*posts.c["seq", "text", "model"], *COUNTED_COLUMNS)
        query = query.where(among(connection, posts.c.seq, texts))
        old = [
            row
            for row in connection.execute(query).mappings()
            if row["text"] == texts[row["seq"]] and row["model"] != verdicts[row["seq"]].model
        ]
        changes = [asdict(verdicts[row["seq"]]) | {"at": row["seq"]} for row in old]
        if changes:
            connection.execute(posts.update().where(posts.c.seq == sa.bindparam("at")), changes)
        new = [{**row, **change} for row, change in zip(old, changes, strict=True)]
        recount(connection, new, old)
    flags = Counter(
        (bool(was["hate"]), bool(now["hate"])) for was, now in zip(old, new, strict=True)
    )
    return Rejudged(len(old), flags[False, True], flags[True, False])
