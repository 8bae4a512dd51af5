"""Claims, which keep two reviewers from reading one post and lapse when one walks away."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from chunav_core.labels import Labels
from chunav_store.alerts.incidents import signer
from chunav_store.database import Database
from chunav_store.schema.posts import posts
from chunav_store.schema.reviews import claims

QUEUE = 0  # in place of an audit's id
CLAIM_LIFE = timedelta(minutes=10)
SKIP_LIFE = timedelta(days=1)

Query = sa.Select[*tuple[Any, ...]]


class Claim(NamedTuple):
    """A post to read. In an audit it has no `verdict`, as the reader must not know it."""

    audit: int
    reviewer: str
    expires_at: datetime
    seq: int
    text: str
    language: str
    edited_at: datetime | None
    verdict: Labels | None = None


def claim_first(
    database: Database, audit: int, reviewer: str, queries: Sequence[Query], now: datetime | None
) -> Claim | None:
    """The post that the reviewer holds or else the first free one, of `queries` over `posts`.

    Each call renews the claim, and gives up any other that the reviewer has in this queue.
    """
    reviewer, now = signer(reviewer), now or datetime.now(UTC)
    here = [claims.c.audit == audit, claims.c.expires_at > now]
    is_mine = claims.c.reviewer == reviewer
    held = sa.select(claims.c.seq).where(*here, is_mine, ~claims.c.skipped)
    # The queue shows one copy of a message, and an audit shows every post that it drew.
    same = "message" if audit == QUEUE else "seq"
    taken = sa.select(claims.c[same]).where(*here, claims.c.skipped == is_mine)
    free = [query.where(posts.c[same].not_in(taken)).limit(1) for query in queries]
    searches = [q.where(posts.c.seq == seq) for (seq,) in database.rows(held) for q in free] + free
    mine = claims.delete().where(claims.c.audit == audit, is_mine, ~claims.c.skipped)
    # The search can be slow, so it is made before taking the lock that writers need.
    while found := next(((q, row) for q in searches for row in database.rows(q)), None):
        query, candidate = found
        with database.writing() as connection:
            if post := connection.execute(query.where(posts.c.seq == candidate.seq)).first():
                connection.execute(claims.delete().where(claims.c.expires_at <= now))
                connection.execute(mine)
                terms = {"audit": audit, "reviewer": reviewer, "expires_at": now + CLAIM_LIFE}
                claiming = claims.insert().values(seq=post.seq, message=post.message, **terms)
                connection.execute(claiming.values(skipped=False))
                verdict = Labels.of(post) if audit == QUEUE else None
                shown = (post.seq, post.text, post.language, post.edited_at, verdict)
                return Claim(audit, reviewer, now + CLAIM_LIFE, *shown)
    with database.transaction() as connection:
        connection.execute(mine)
    return None


def skip(database: Database, claim: Claim, now: datetime | None = None) -> None:
    """Leave a post of the worst-first queue to others. An audit allows no skipping."""
    skipping = claims.update().filter_by(audit=QUEUE, seq=claim.seq, reviewer=claim.reviewer)
    until = (now or datetime.now(UTC)) + SKIP_LIFE
    with database.writing() as connection:
        connection.execute(skipping.values(skipped=True, expires_at=until))
