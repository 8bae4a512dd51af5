"""The worst-first queue, reviews and their trail. A review never changes the model's verdict."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.identities import replace_identifiers
from chunav_core.labels import Labels
from chunav_core.verdict import SEVERITIES
from chunav_store.database import Database, among
from chunav_store.questions.selection import Selection
from chunav_store.review.claims import QUEUE, Claim, claim_first
from chunav_store.schema.alerts import phrase_hits
from chunav_store.schema.evidence import holds
from chunav_store.schema.posts import posts
from chunav_store.schema.reviews import claims, reviews

LONGEST_NOTE = 1_000
TRAINING_COLUMNS = ("post", "text", *Labels.__struct_fields__, "language", "queue")

# A note may quote its post or name its author, so it goes when the post does.
NOTE_MAY_STAY = sa.or_(
    sa.exists().where(posts.c.seq == reviews.c.seq, posts.c.deleted_at.is_(None)),
    sa.exists().where(holds.c.seq == reviews.c.seq),
)
_IS_OF_THIS_TEXT = sa.and_(
    reviews.c.seq == posts.c.seq, reviews.c.edited_at.is_not_distinct_from(posts.c.edited_at)
)


class Review(NamedTuple):
    """`model_labels` are what `model` said when the post was reviewed."""

    id: int
    seq: int
    edited_at: datetime | None
    audit: int | None
    reviewer: str
    reviewed_at: datetime
    labels: Labels
    model: str
    model_labels: Labels
    note: str | None

    @property
    def outcome(self) -> str:
        if self.labels.hate is None:
            return "could not tell"
        return "confirmed" if self.labels.agrees_with(self.model_labels) else "corrected"


def claim_worst(
    database: Database, reviewer: str, selection: Selection, now: datetime | None = None
) -> Claim | None:
    """Calls to violence, then flagged posts by severity, identity hate and score.

    Once one copy of a message is reviewed, the others leave the queue. An edited post returns.
    """
    a_copy = (reviews.c.message == posts.c.message) & (reviews.c.seq != posts.c.seq)
    unread = [~sa.exists().where(reviews.c.audit.is_(None), r) for r in (_IS_OF_THIS_TEXT, a_copy)]
    waiting = posts.select().where(posts.c.deleted_at.is_(None), *unread, *selection.on_posts())
    violent = waiting.join(phrase_hits, phrase_hits.c.seq == posts.c.seq)
    flagged = waiting.where(posts.c.hate)
    flagged = flagged.order_by(posts.c.identity_hate.desc(), posts.c.hate_score.desc())
    queries = [
        violent.where(phrase_hits.c.kind == "violence").order_by(phrase_hits.c.found_at.desc()),
        *(flagged.where(posts.c.severity == severity) for severity in reversed(SEVERITIES)),
    ]
    return claim_first(database, QUEUE, reviewer, queries, now)


def reopen(database: Database, reviewer: str, seq: int, now: datetime | None = None) -> Claim:
    """Claim one post out of turn, to review it again or to correct one that was not flagged."""
    query = posts.select().where(posts.c.seq == seq, posts.c.deleted_at.is_(None))
    if 0 < seq < 2**63 and (claim := claim_first(database, QUEUE, reviewer, [query], now)):
        return claim
    raise ChunavError(f"post {seq} has no text here, or is claimed or skipped")


def submit(
    database: Database, claim: Claim, labels: Labels, note: str = "", now: datetime | None = None
) -> None:
    """Add a review. A late one is taken too, unless it would be an audit's second answer."""
    if len(note) > LONGEST_NOTE:
        raise ChunavError(f"a note may have up to {LONGEST_NOTE:,} characters")
    with database.writing() as connection:
        post = connection.execute(posts.select().filter_by(seq=claim.seq)).first()
        if post is None or post.edited_at != claim.edited_at:
            raise ChunavError("that post was edited while you read it, so the review was not kept")
        answers = reviews.select().filter_by(seq=claim.seq, audit=claim.audit)
        if connection.execute(answers).first():
            raise ChunavError("that post of the audit already has its answer")
        connection.execute(
            reviews.insert().values(
                seq=claim.seq,
                edited_at=claim.edited_at,
                message=post.message,
                audit=claim.audit or None,
                reviewer=claim.reviewer,
                reviewed_at=now or datetime.now(UTC),
                labels=labels,
                model=post.model,
                model_labels=Labels.of(post),
                note=None if post.deleted_at else note.replace("\x00", "").strip() or None,
            )
        )
        connection.execute(claims.delete().filter_by(audit=claim.audit, seq=claim.seq))


def trail(
    database: Database, seqs: Collection[int] | None = None, most: int | None = None
) -> list[Review]:
    """Every review, or those of some posts, newest first."""
    query = sa.select(*reviews.c[Review._fields[:-1]], sa.case((NOTE_MAY_STAY, reviews.c.note)))
    with database.transaction() as connection:
        if seqs is not None:
            query = query.where(among(connection, reviews.c.seq, seqs))
        rows = connection.execute(query.order_by(reviews.c.id.desc()).limit(most))
        return [msgspec.convert(tuple(row), Review) for row in rows]


def training_rows(database: Database, *, identities: bool = False) -> Iterator[dict[str, Any]]:
    """`TRAINING_COLUMNS` of each post's standing review, if it is decided and the text is here."""
    newest = sa.select(sa.func.max(reviews.c.id)).group_by(reviews.c.seq).correlate(None)
    query = sa.select(*posts.c["seq", "text", "language"], *reviews.c["labels", "audit"])
    query = query.where(_IS_OF_THIS_TEXT, reviews.c.id.in_(newest), posts.c.deleted_at.is_(None))
    for seq, text, language, labels, audit in database.rows(query.order_by(reviews.c.id)):
        if labels["hate"] is not None:
            queue = "audit" if audit else "worst-first"
            # Models pass over a mention, and would learn from a label or a pseudonym.
            shown = text if identities else replace_identifiers(text, "@user")
            yield {"post": seq, "text": shown, **labels, "language": language, "queue": queue}
