"""Drawing an audit sample."""

from datetime import UTC, datetime

import msgspec
import numpy as np
import sqlalchemy as sa

from chunav_core.correction import SCORE_EDGES, allocate, reading_order
from chunav_core.errors import ChunavError
from chunav_store.alerts.incidents import signer
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.schema.audits import audit_posts, audits
from chunav_store.schema.posts import posts

FEWEST, MOST = 100, 50_000


class Stratum(msgspec.Struct, frozen=True):
    """Each of the `drawn` stands for `posts / drawn` posts."""

    language: str
    flagged: bool
    band: int  # how many of `SCORE_EDGES` its scores reach
    posts: int
    identity: int  # flagged as identity hate
    drawn: int = 0


def draw_audit(
    database: Database, selection: Selection, size: int, by: str, seed: int | None = None
) -> int:
    """Draw `size` of the judged posts that still have their text, and return the audit's id."""
    by = signer(by)
    if not FEWEST <= size <= MOST:
        raise ChunavError(f"an audit may have {FEWEST} to {MOST:,} posts")
    if selection != selection.whole():
        raise ChunavError("an audit needs unflagged posts too: filter by no verdict or actor")
    band = sa.case(
        *((posts.c.hate_score < edge, n) for n, edge in enumerate(SCORE_EDGES)),
        else_=len(SCORE_EDGES),
    )
    is_erased = posts.c.deleted_at.is_not(None)
    keys = (posts.c.language, posts.c.hate, band.label("band"), is_erased.label("erased"))
    # One statement gives each stratum's size and members, so they agree while posts arrive.
    query = sa.select(
        *keys,
        sa.func.count().label("size"),
        sa.func.count().filter(posts.c.identity_hate).label("identity"),
        sa.func.avg(posts.c.hate_score).label("score"),
        sa.func.aggregate_strings(sa.cast(posts.c.seq, sa.Text), " ").label("seqs"),
    )
    query = query.where(posts.c.hate.is_not(None), *selection.on_posts()).group_by(*keys)
    groups = sorted(database.rows(query), key=lambda group: group[:3])
    live, erased = [g for g in groups if not g.erased], [g for g in groups if g.erased]
    if not live:
        raise ChunavError("no judged post with its text matches, so there is nothing to audit")

    rng = np.random.default_rng(seed)
    drawn = allocate([g.size for g in live], [g.score for g in live], size)
    picks = [
        rng.choice(np.sort(np.fromstring(g.seqs, np.int64, sep=" ")), count, replace=False).tolist()
        for g, count in zip(live, drawn, strict=True)
    ]
    saving = audits.insert().values(
        drawn_at=datetime.now(UTC),
        drawn_by=by,
        selection=selection,
        strata=[
            Stratum(g.language, g.hate, g.band, g.size, g.identity, len(picked))
            for g, picked in zip(live, picks, strict=True)
        ],
        erased=sum(g.size for g in erased),
        erased_flagged=sum(g.size for g in erased if g.hate),
    )
    with database.transaction() as connection:
        id = connection.scalars(saving.returning(audits.c.id)).one()
        turns = [
            {"audit": id, "turn": turn, "stratum": stratum, "seq": picks[stratum].pop()}
            for turn, stratum in enumerate(reading_order(drawn, rng).tolist())
        ]
        connection.execute(audit_posts.insert(), turns)
    return id
