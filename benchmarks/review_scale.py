"""How long reviewing, auditing and filing evidence take among millions of posts.

    python benchmarks/review_scale.py postgresql://user@host/name

The database must be one that `invented_database.fill` has filled. This adds reviews to it.
"""

import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from io import BytesIO
from statistics import median

import sqlalchemy as sa

from chunav_core.labels import ANSWERS
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.review.audits import audit_rates, claim_blind, get_audit
from chunav_store.review.evidence import build_bundle, posts_named
from chunav_store.review.reviews import claim_worst, submit, trail
from chunav_store.review.sampling import draw_audit
from chunav_store.writing.retention import purge

_WORST_REVIEWED = """
INSERT INTO reviews (seq, message, reviewer, reviewed_at, labels, model, model_labels)
SELECT seq, message, 'earlier', now(), '{"hate": true}', model, '{"hate": true}' FROM posts
WHERE hate AND severity = 'high' ORDER BY identity_hate DESC, hate_score DESC LIMIT 10000
"""


def timed(name: str, work: Callable[[], object], times: int = 5) -> None:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"{name:52} {median(seconds) * 1000:8,.0f} ms", flush=True)


def main(url: str) -> None:
    database, everything = Database(url), Selection()
    day = Selection(since=datetime.now(UTC) - timedelta(days=1))
    rare = Selection(language=("ta-Latn",), state=("IN-GA",))

    def review(selection: Selection) -> None:
        submit(database, claim_worst(database, "one", selection), ANSWERS["Not hate"])

    def audit(id: int) -> None:
        submit(database, claim_blind(database, id, "one"), ANSWERS["Not hate"])

    timed("claim and review the worst post", lambda: review(everything))
    with database.transaction() as connection:
        connection.execute(sa.text(_WORST_REVIEWED))
        connection.execute(sa.text("ANALYZE reviews"))
    timed("the same, after 10,000 reviews", lambda: review(everything))
    timed("the same, in one small language and state", lambda: review(rare))
    timed("the trail's last 100", lambda: trail(database, most=100))
    timed("draw 1,000 from a day", lambda: draw_audit(database, day, 1_000, "one"))
    timed("draw 1,000 from all posts", lambda: draw_audit(database, everything, 1_000, "one"), 1)
    newest = get_audit(database)
    timed("claim and answer a post of the audit", lambda: audit(newest.id), 50)
    timed("corrected rates", lambda: audit_rates(database, newest))
    timed("find a post by its platform's id", lambda: posts_named(database, [f"178{9:016}"]), 1)
    seqs = range(1, 1_001)
    timed("bundle 1,000 posts", lambda: build_bundle(database, BytesIO(), by="one", seqs=seqs), 1)
    timed("a purge with nothing due", lambda: purge(database, datetime(2020, 1, 1, tzinfo=UTC)))


if __name__ == "__main__":
    main(sys.argv[1])
