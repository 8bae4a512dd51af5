"""Posts with chosen verdicts, and people who review them."""

import sqlalchemy as sa
from msgspec.structs import replace

from chunav_core.labels import ANSWERS
from chunav_core.post import Deletion, digest
from chunav_store.review.audits import claim_blind
from chunav_store.review.reviews import submit
from chunav_store.writing.posts import apply_batch
from tests.support.posts import judged


def scored(id, score, severity="low", **fields):
    """Its text is like no other's, unless one is given."""
    one = judged(id, **{"hate": score >= 0.5, "text": digest(str(id))} | fields)
    severity = severity if one.judgement.hate else None
    return one._replace(judgement=replace(one.judgement, hate_score=score, severity=severity))


def delete(database, *ids):
    apply_batch(database, [], {}, [Deletion(source="test", id=str(id)) for id in ids])


def answer_audit(database, audit, is_hate, most=10**6, languages=()):
    for _ in range(most):
        if not (claim := claim_blind(database, audit, "asha", languages)):
            return
        submit(database, claim, ANSWERS["Identity hate" if is_hate(claim.text) else "Not hate"])


def tables_with(database, *words):
    """Every table or view of the database in which one of these words stands."""
    with database.transaction() as connection:
        inspector = sa.inspect(connection)
        return {
            name
            for name in (*inspector.get_table_names(), *inspector.get_view_names())
            for content in [repr(connection.exec_driver_sql(f"SELECT * FROM {name}").all())]
            if any(word in content for word in words)
        }
