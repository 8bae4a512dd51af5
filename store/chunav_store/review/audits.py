"""Blind audits, and the corrected rates that they give."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Literal, NamedTuple

import msgspec
import sqlalchemy as sa

from chunav_core.correction import estimate
from chunav_core.errors import ChunavError
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.review.claims import Claim, claim_first
from chunav_store.review.sampling import Stratum
from chunav_store.schema.audits import audit_posts, audits
from chunav_store.schema.posts import posts
from chunav_store.schema.reviews import reviews

Measure = Literal["hate", "identity_hate"]
_Answer = bool | Literal["unknown", "waiting"]
_IS_ITS_ANSWER = (reviews.c.audit == audit_posts.c.audit) & (reviews.c.seq == audit_posts.c.seq)


class Audit(msgspec.Struct, frozen=True):
    id: int
    drawn_at: datetime
    drawn_by: str
    selection: Selection
    strata: list[Stratum]
    erased: int  # left out, as they were deleted or purged before the draw
    erased_flagged: int


class CorrectedRate(NamedTuple):
    """Of the `judged` posts that were there at the draw, and of no later ones.

    `rate`, `low` and `high` are None until every stratum has been started.
    """

    audit: Audit
    measure: Measure
    language: str | None  # None for all
    judged: int
    flagged: int
    drawn: int
    reviewed: int
    unknown: int  # deleted unread, or the reader could not tell
    waiting: int
    rate: float | None
    low: float | None
    high: float | None

    @property
    def flagged_rate(self) -> float:
        return self.flagged / self.judged


def list_audits(database: Database) -> list[Audit]:
    """Newest first."""
    rows = database.rows(audits.select().order_by(audits.c.id.desc()))
    return msgspec.convert(rows, list[Audit], from_attributes=True)


def get_audit(database: Database, id: int | None = None) -> Audit:
    """With no `id`, the newest. Raises ChunavError if there is none."""
    for audit in list_audits(database):
        if id in (None, audit.id):
            return audit
    raise ChunavError(f"there is no audit {id or 'yet'}; `chunav audit draw` starts one")


def claim_blind(
    database: Database,
    audit: int,
    reviewer: str,
    languages: Collection[str] = (),
    now: datetime | None = None,
) -> Claim | None:
    """The audit's next post, in any language or one of these."""
    query = posts.select().join(audit_posts, audit_posts.c.seq == posts.c.seq)
    query = query.where(audit_posts.c.audit == audit, posts.c.deleted_at.is_(None))
    query = query.where(~sa.exists().where(_IS_ITS_ANSWER)).order_by(audit_posts.c.turn)
    if languages:
        query = query.where(posts.c.language.in_(languages))
    return claim_first(database, audit, reviewer, [query], now)


def corrected_rates(
    database: Database, measure: Measure = "hate", most: int | None = 20
) -> list[CorrectedRate]:
    """One for each audit, newest first, over all its languages."""
    return [audit_rates(database, audit, measure)[0] for audit in list_audits(database)[:most]]


def audit_rates(database: Database, audit: Audit, measure: Measure = "hate") -> list[CorrectedRate]:
    """For all languages, then for each. Only the audit's own blind answers count."""
    query = sa.select(audit_posts.c.stratum, reviews.c.labels, posts.c.seq).select_from(audit_posts)
    query = query.outerjoin(reviews, _IS_ITS_ANSWER)
    query = query.outerjoin(
        posts, (posts.c.seq == audit_posts.c.seq) & posts.c.deleted_at.is_(None)
    )
    query = query.where(audit_posts.c.audit == audit.id).order_by(audit_posts.c.turn)
    answers: defaultdict[Stratum, list[_Answer]] = defaultdict(list)
    for stratum, labels, is_readable in database.rows(query):
        answer: _Answer = "waiting" if is_readable and not labels else "unknown"
        if labels and labels["hate"] is not None and labels[measure] is not None:
            answer = labels[measure]
        answers[audit.strata[stratum]].append(answer)
    languages = sorted({stratum.language for stratum in audit.strata})
    return [_rate(audit, measure, language, answers) for language in (None, *languages)]


def changed_flags(database: Database, audit: Audit) -> int:
    """How many drawn posts no longer have the flag that put them in their stratum."""
    query = sa.select(audit_posts.c.stratum, posts.c.hate).where(audit_posts.c.audit == audit.id)
    rows = database.rows(query.join(posts, posts.c.seq == audit_posts.c.seq))
    return sum(hate != audit.strata[stratum].flagged for stratum, hate in rows)


def _rate(
    audit: Audit, measure: Measure, language: str | None, answers: dict[Stratum, list[_Answer]]
) -> CorrectedRate:
    strata = [stratum for stratum in audit.strata if language in (None, stratum.language)]
    so_far = Counter(answer for stratum in strata for answer in answers[stratum])
    return CorrectedRate(
        audit,
        measure,
        language,
        sum(stratum.posts for stratum in strata),
        sum(s.posts * s.flagged if measure == "hate" else s.identity for s in strata),
        so_far.total(),
        so_far[True] + so_far[False],
        so_far["unknown"],
        so_far["waiting"],
        *_figures(strata, answers),
    )


def _figures(
    strata: Sequence[Stratum], answers: dict[Stratum, list[_Answer]]
) -> tuple[float, float, float] | tuple[None, None, None]:
    # Up to a stratum's first waiting post, so that quick answers do not outrun hard ones.
    counts = [Counter(takewhile(lambda a: a != "waiting", answers[s])) for s in strata]
    yes, no, unknown = ([count[kind] for count in counts] for kind in (True, False, "unknown"))
    if not all(counts) or not any(yes + no):
        return None, None, None
    rate, low, high = estimate([stratum.posts for stratum in strata], yes, no, unknown)
    return float(rate), float(low), float(high)
