"""A day and a half of an election, with one of everything that an observer must notice.

The verdicts are given, so that no test depends on a model. The incidents come from the real jobs.
"""

import json
from datetime import UTC, datetime, timedelta
from random import Random

from chunav_core.campaign import load_campaign
from chunav_core.labels import ANSWERS
from chunav_store.questions.selection import Selection
from chunav_store.review.audits import claim_blind
from chunav_store.review.reviews import submit
from chunav_store.review.sampling import draw_audit
from chunav_store.sources import Health, save_source, set_active
from chunav_store.topics import SavedModel, name_topics, save_model
from chunav_stream.alerts.jobs import alert_jobs
from tests.support.posts import judged, write_batch

HOSTILE = "<img src=/x onerror=document.title=1> ![a](/x) __b__ <a href=/x>c</a> $d$"
THREAT = f"Burn their shops tonight {HOSTILE}"
SLUR = f"ज़ोरवानी सब गद्दार हैं {HOSTILE}"
JIBE = "மின்மினி கட்சி ஒரு திருட்டுக் கும்பல்"
NEWS = "Police booked a man for a hateful speech at the rally"
PASTED = "Every one of these idiots is a lying thief, so pass this on to all your groups"
_WORDS = [a + b + c for a in ("ba", "ko", "mi", "tu") for b in "drlnv" for c in ("al", "en", "ir")]


def write_campaign(folder):
    """With a map of two squares, wound opposite ways."""
    squares = {
        "Bihar": [(84, 24), (88, 24), (88, 27), (84, 27)],
        "TN": [(77, 9), (77, 13), (80, 9)],
    }
    features = [
        {"properties": {"st_nm": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
        for name, ring in squares.items()
    ]
    (folder / "map.geojson").write_text(json.dumps({"features": features}))
    (folder / "campaign.toml").write_text(
        f"name = '{HOSTILE}'\n"
        f"[election]\ngeojson = 'map.geojson'\n"
        f"polling_days = {{ Bihar = [{datetime.now(UTC).date() - timedelta(1)}, "
        f"{datetime.now(UTC).date()}] }}\n"
        f"[actors.communities.zorvani]\nname = '{HOSTILE}'\n"
    )
    return load_campaign(folder / "campaign.toml")


def seed(database, campaign):
    now, dice, posts = datetime.now(UTC), Random(0), []

    def add(minutes_ago, text=None, author=None, **verdict):
        text = text or " ".join(dice.sample(_WORDS, 8))
        at, number = now - timedelta(minutes=minutes_ago), len(posts)
        about = {"text": text, "created_at": at, "author": author or f"author{number}"}
        posts.append(judged(number, **about, **{"topic": 2} | verdict))

    against_zorvani = {"hate": True, "target": "community", "actors": ("zorvani",), "topic": 1}
    for minute in range(1, 30 * 60):
        add(minute, state="IN-BR", hate=minute % 20 == 0)
        add(minute, state="IN-TN", hate=minute % 20 == 7)
        if minute % 10 == 0:
            add(minute, state="IN-KL")
            add(minute)
        if minute < 120:
            add(minute, state="IN-BR", **against_zorvani)
            for number in range(4):  # a rally
                add(minute, state="IN-TN", hate=(minute + 5 * number) % 20 == 0)
        if minute < 30:
            add(minute, f"vanishing ink {' '.join(dice.sample(_WORDS, 6))}", state="IN-TN")
    add(29 * 60, "The first word of vanishing ink")
    for number in range(40):
        add(600 + 9 * number, PASTED, f"paster{number % 5}", hate=True)
    add(0.4, SLUR, HOSTILE, state="IN-BR", url="javascript:document.title=1", **against_zorvani)
    add(0.3, JIBE, state="IN-GA", hate=True, target="organization", language="ta")
    add(0.2, NEWS, state="IN-GA")
    add(0.1, THREAT, state="IN-MP")
    save_model(database, SavedModel(1, len(posts), b""), {1: [HOSTILE, "गद्दार"], 2: ["queue"]})
    name_topics(database, {1: HOSTILE})
    write_batch(database, posts)

    set_active(database, ["test", "dead"])
    save_source(database, "test", Health(now + timedelta(hours=1), now))
    save_source(database, "dead", Health(now - timedelta(hours=3), None, HOSTILE))
    for job in alert_jobs(database, campaign):
        job.run()
    audit = draw_audit(database, Selection(), 100, "auditor", seed=0)
    hateful = {post.post.text for post in posts if post.judgement.hate}
    while claim := claim_blind(database, audit, "auditor"):
        submit(
            database, claim, ANSWERS["Hate, not identity" if claim.text in hateful else "Not hate"]
        )
