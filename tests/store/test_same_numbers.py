"""Summaries, rollups, posts, listings and views, each against a plain count."""

import random
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_core.campaign import find_zone
from chunav_core.verdict import SEVERITIES, TARGETS
from chunav_store.database import Database
from chunav_store.questions.listing import all_posts, count_posts, find_posts
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.schema.summaries import fresh_rollups
from chunav_store.topics import give_topics, texts_awaiting_topic
from chunav_store.writing import posts as writing
from chunav_store.writing.summaries import summarise
from tests.support.posts import judged, write_batch

START = datetime(2024, 10, 25, tzinfo=UTC)  # London's clocks go back on the 27th
FACETS = {
    "state": ["IN-UP", "IN-TN"],
    "language": ["hi", "ta"],
    "topic": [1, 2],
    "source": ["x", "youtube"],
}
AIMS = {"target": TARGETS, "severity": SEVERITIES, "actor": ["bjp", "dmk", "aap"]}
TEXTS = ["long queues to vote", "मतदान की लंबी कतार", "vote counting starts late"]
ZONES = ["Asia/Kolkata", "UTC", "Asia/Kathmandu", "Europe/London", "America/St_Johns"]
TIMES = st.none() | st.integers(0, 1200).map(lambda n: START + timedelta(minutes=5 * n))


def sometimes(strategy, default):
    return st.integers(0, 3).flatmap(lambda n: strategy if n == 3 else st.just(default))


SELECTIONS = st.builds(
    Selection,
    since=TIMES,
    until=TIMES,
    search=sometimes(st.just("vote"), ""),
    **{flag: sometimes(st.just(True), False) for flag in ("flagged", "fake", "identity_hate")},
    **{
        name: sometimes(st.lists(st.sampled_from(values), max_size=2, unique=True).map(tuple), ())
        for name, values in (FACETS | AIMS).items()
    },
)


def invent(dice, ids, **fields):
    return [
        judged(
            n,
            text=dice.choice(TEXTS),
            created_at=START + timedelta(seconds=dice.randrange(4 * 86_400)),
            hate=dice.choice([True, True, False, None]),
            fake=dice.random() < 0.4,
            target=dice.choice(TARGETS),
            severity=dice.choice(SEVERITIES),
            actors=dice.sample(AIMS["actor"], dice.randrange(3)),
            state=dice.choice([None, *FACETS["state"]]),
            language=dice.choice(FACETS["language"]),
            topic=dice.choice([None, *FACETS["topic"]]),
            source=FACETS["source"][n % 2],
            **fields,
        )
        for n in ids
    ]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def election(request, tmp_path_factory):
    """Some posts are summarised, some are fresh, and some changed after they were summarised."""
    url = f"sqlite:///{tmp_path_factory.mktemp('election')}/test.db"
    if request.param == "postgres":
        url = request.getfixturevalue("postgres").new_database()
    dice = random.Random(0)
    with closing(Database(url)) as database:
        for batch in (invent(dice, range(600)), invent(dice, range(100), edited_at=START)):
            write_batch(database, batch)
            summarise(database)
        give_topics(database, dict.fromkeys(texts_awaiting_topic(database, 50), 2))
        write_batch(database, invent(dice, range(500, 800), edited_at=START))
        yield database, list(all_posts(database, Selection(), identities=True))


def in_whole(post, selection):
    return (
        (selection.since or START) <= post.created_at
        and (not selection.until or post.created_at < selection.until)
        and all(getattr(post, f) in (getattr(selection, f) or [getattr(post, f)]) for f in FACETS)
        and selection.search in post.text
    )


def in_aim(post, selection):
    return (
        all(
            getattr(post, a) in (getattr(selection, a) or [getattr(post, a)])
            for a in list(AIMS)[:2]
        )
        and (not selection.actor or set(selection.actor) & set(post.actors))
        and (post.hate or not selection.flagged)
        and (post.fake or not selection.fake)
        and (post.identity_hate or not selection.identity_hate)
    )


def group_of(post, by, zone):
    local = post.created_at.astimezone(zone)
    hour = local.replace(minute=0, second=0).isoformat()
    values = post._asdict() | {"day": local.date().isoformat(), "hour": hour}
    return tuple(values[grouping] for grouping in by if grouping not in AIMS)


@settings(max_examples=150)
@given(
    SELECTIONS,
    st.lists(st.sampled_from([*FACETS, *AIMS, "day", "hour"]), max_size=2, unique=True),
    st.sampled_from(ZONES).map(find_zone),
)
def test_a_trend_equals_a_count_of_the_posts(election, selection, by, zone):
    database, posts = election
    groups = {}
    for post in posts:
        if in_whole(post, selection):
            groups.setdefault(group_of(post, by, zone), []).append(post)
    seen = set()
    for trend in trends(database, by, selection, zone):
        keys = {g: k.isoformat() if g in ("day", "hour") else k for g, k in trend.keys.items()}
        key = tuple(value for grouping, value in keys.items() if grouping not in AIMS)
        seen.add(key)
        group = groups.get(key, []) if key == () else groups[key]
        flagged = [
            post
            for post in group
            if in_aim(post, selection.counted())
            and all(keys.get(a, getattr(post, a)) == getattr(post, a) for a in list(AIMS)[:2])
            and ("actor" not in keys or keys["actor"] in post.actors)
        ]
        judged_posts = sum(post.hate is not None for post in group)
        assert trend[1:4] == (len(group), judged_posts, len(flagged))
    assert seen >= groups.keys() or "actor" in by


@given(SELECTIONS)
def test_pages_and_counts_hold_exactly_the_selected_posts(election, selection):
    database, posts = election
    expected = [post for post in posts if in_whole(post, selection) and in_aim(post, selection)]
    assert count_posts(database, selection) == len(expected)
    assert list(all_posts(database, selection, identities=True)) == expected
    assert find_posts(database, selection, identities=True, limit=7, offset=3) == expected[3:10]

    copies = Counter(post.message for post in expected)
    newest = {post.message: post for post in reversed(expected)}.values()
    grouped = [post._replace(copies=copies[post.message]) for post in expected if post in newest]
    assert list(all_posts(database, selection, identities=True, grouped=True)) == grouped
    page = find_posts(database, selection, identities=True, limit=2, offset=1, grouped=True)
    assert page == grouped[1:3]


def test_the_views_give_the_same_numbers_and_no_identities(election):
    database, _ = election

    def ask(sql):
        return [tuple(row) for row in database.rows(sa.text(sql))]

    def flagged(*by, **filters):
        return [t.flagged for t in trends(database, by, Selection(**filters), find_zone("UTC"))]

    by_state = {t.keys["state"]: t[1:4] for t in trends(database, ["state"], Selection(), UTC)}
    for view, counts in {
        "chunav_counts": "sum(posts), sum(judged), sum(flagged)",
        "chunav_posts": "count(*), count(hate), count(*) FILTER (WHERE hate)",
    }.items():
        rows = ask(f"SELECT state, {counts} FROM {view} GROUP BY state")
        assert {row[0]: row[1:] for row in rows} == by_state
    kinds = "sum(identity_hate), sum(fake), sum(severity_low), sum(severity_medium)"
    assert ask(f"SELECT {kinds}, sum(severity_high) FROM chunav_counts") == [
        (*flagged(identity_hate=True), *flagged(fake=True), *flagged("severity"))
    ]
    for counting in (
        "sum(flagged) FROM chunav_actor_counts",
        "count(*) FROM chunav_mentions JOIN chunav_posts USING (post) WHERE hate",
    ):
        assert [n for (n,) in ask(f"SELECT {counting} GROUP BY actor ORDER BY actor")] == flagged(
            "actor"
        )
    [post] = database.rows(sa.text("SELECT * FROM chunav_posts LIMIT 1"))
    assert not {"id", "text", "words", "author", "url", "location"} & set(post._fields)


def test_writers_summarise_when_no_job_does(database, monkeypatch):
    monkeypatch.setattr(writing, "MOST_FRESH", 5)
    for first in (0, 10, 20):
        write_batch(database, [judged(n, minutes=5 * n) for n in range(first, first + 10)])
    assert len(database.rows(fresh_rollups.select())) == 10
    assert count_posts(database, Selection()) == 30
