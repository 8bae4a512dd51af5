"""Made-up posts and judgements."""

import csv
from datetime import UTC, datetime, timedelta

from chunav_core.places import Placement
from chunav_core.post import Post
from chunav_core.verdict import SEVERITIES, TARGETS, Judgement
from chunav_store.writing.posts import JudgedPost, apply_batch

NOON = datetime(2024, 4, 19, 6, 30, tzinfo=UTC)  # in India


def post(id=1, text="Long queues to vote today", minutes=0, **fields):
    fields = {"source": "test", "created_at": NOON + timedelta(minutes=minutes)} | fields
    return Post(id=str(id), text=text, **fields)


def judged(
    id=1,
    *,
    hate=False,
    target="individual",
    state=None,
    topic=None,
    language="en",
    actors=(),
    severity="low",
    fake=False,
    **fields,
):
    judgement = Judgement(
        language=language,
        hate=hate,
        hate_score=0.9 if hate else 0.1,
        identity_hate=hate and target == "community",
        identity_score=0.1,
        target=target if hate else None,
        target_scores=dict.fromkeys(TARGETS, 0.25),
        severity=severity if hate else None,
        severity_scores=dict.fromkeys(SEVERITIES, 1 / 3),
        fake=None if hate is None else fake,
        fake_score=0.1,
        model="test-1",
    )
    return JudgedPost(
        post(id, **fields), judgement, state and Placement(state, "text"), topic, actors
    )


def write_batch(database, kept, drops=None):
    """Store a batch with no deletions, and say how many posts were new."""
    return apply_batch(database, kept, drops or {}, ()).new


def write_posts(path, posts):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "created_at", "author", "location", "text"])
        writer.writerows(
            [p.id, p.created_at.isoformat(), p.author, p.location, p.text] for p in posts
        )
    return path
