"""What posts say: rising terms, key words and examples. Quick on millions, as they use samples."""

from datetime import UTC, datetime, timedelta
from itertools import accumulate, groupby
from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_core.keywords import Keyword, keywords
from chunav_core.rising import Rising, rising_terms
from chunav_core.terms import SUBJECTS, terms
from chunav_store.database import Database
from chunav_store.pseudonyms import pseudonyms_of
from chunav_store.questions.selection import Selection
from chunav_store.schema.posts import posts, rollups
from chunav_store.topics import Topic
from chunav_store.writing.rollups import BUCKET_SECONDS, bucket_of

_STRETCHES = 50
_RISING_SAMPLE = 2_500  # posts from each of the two periods
_KEYWORD_SAMPLE = 50_000
_EXAMPLE_SAMPLE = 200
_USUAL = timedelta(hours=24)

Row = sa.Row[*tuple[Any, ...]]


def sample(database: Database, selection: Selection, most: int, *columns: str) -> list[Row]:
    """These columns of about `most` undeleted posts: all, or the end of each equal stretch."""
    volumes = sa.select(rollups.c.bucket, sa.cast(sa.func.sum(rollups.c.posts), sa.BigInteger))
    volumes = volumes.where(*selection.on_rollups()).group_by(rollups.c.bucket)
    buckets = database.rows(volumes.order_by(rollups.c.bucket))
    total = sum(volume for _, volume in buckets)
    query = (
        sa.select(*posts.c[columns])
        .where(posts.c.text != "", *replace(selection, since=None, until=None).on_posts())
        .where(
            posts.c.created_at >= sa.bindparam("start"), posts.c.created_at < sa.bindparam("end")
        )
        .order_by(posts.c.created_at.desc())
        .limit(sa.bindparam("most", type_=sa.Integer))
    )
    running = zip(accumulate(volume for _, volume in buckets), buckets, strict=True)
    rows: list[Row] = []
    with database.transaction() as connection:
        for _, stretch in groupby(running, key=lambda item: (item[0] - 1) * _STRETCHES // total):
            starts, sizes = zip(*(bucket for _, bucket in stretch), strict=True)
            bounds = {"start": _time(starts[0]), "end": _time(starts[-1] + BUCKET_SECONDS)}
            rows += connection.execute(query, bounds | {"most": -(-sum(sizes) * most // total)})
    return rows


def rising_now(
    database: Database, selection: Selection, period: timedelta = timedelta(hours=1)
) -> list[Rising]:
    """In the `period` up to the selection's last post, against the day before that.

    The selection's `since` is ignored. A longer period is compared with one as long.
    """
    open_ended = replace(selection, since=None)
    last = sa.select(rollups.c.bucket).where(*open_ended.on_rollups())
    last = last.where(rollups.c.bucket <= bucket_of(datetime.now(UTC)))  # a post may be misdated
    if not (found := database.rows(last.order_by(rollups.c.bucket.desc()).limit(1))):
        return []
    end = _time(found[0].bucket + BUCKET_SECONDS)

    def said(since: datetime, until: datetime) -> list[tuple[str | None, str]]:
        within = replace(selection, since=since, until=until)
        return [(a, text) for a, text in sample(database, within, _RISING_SAMPLE, "author", "text")]

    start = end - period
    return rising_terms(said(start, end), said(start - max(period, _USUAL), start))


def class_keywords(database: Database, selection: Selection, most: int) -> list[Keyword]:
    rows = sample(database, selection, _KEYWORD_SAMPLE, "text", "hate", "target")
    return keywords(((text, hate, target) for text, hate, target in rows), most)


def topic_examples(database: Database, topic: Topic, selection: Selection, most: int) -> list[str]:
    """Posts that have most of the topic's top words, under pseudonyms, no two of them copies."""
    words = [word for term in topic.words[:20] for word in term.split("_")]
    weights = {SUBJECTS[word]: 1 / (rank + 5) for rank, word in enumerate(words)}

    def fit(text: str) -> float:
        subjects = set(map(SUBJECTS.__getitem__, terms(text)))
        return sum(weights.get(subject, 0) for subject in subjects) / (len(subjects) + 20)

    within = replace(selection, topic=(topic.id,))
    rows = sample(database, within, _EXAMPLE_SAMPLE, "message", "source", "text") if most else []
    distinct = {row.message: row for row in rows}.values()
    best = sorted(distinct, key=lambda row: fit(row.text), reverse=True)[:most]
    names = pseudonyms_of(database)
    return [names.text(row.source, row.text) for row in best]


def _time(bucket: int) -> datetime:
    return datetime.fromtimestamp(bucket, UTC)
