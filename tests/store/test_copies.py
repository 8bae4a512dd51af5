from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from chunav_core.campaign import find_zone
from chunav_core.post import Deletion
from chunav_store.alerts.alarming_posts import pasted_posts
from chunav_store.questions.copies import most_pasted, spread, with_spreads
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.writing.posts import apply_batch
from chunav_store.writing.retention import purge
from tests.support.posts import NOON, judged, write_batch

INDIA = find_zone("IST")
ALL = Selection()
PASTED = (
    "Polling officers near the old market quietly moved several sealed machines before sunrise, "
    "while agents waited outside without anyone explaining where those boxes were going"
)
HINDI = "पुराने बाजार वाले बूथ से सुबह पहले मशीनें चुपचाप हटाई गईं और एजेंट बाहर खड़े इंतजार करते रहे"


def rows(database, by, selection=ALL, zone=INDIA):
    return with_spreads(database, trends(database, by, selection, zone), selection, zone)


@pytest.mark.parametrize(
    ("first", "second", "messages"),
    [
        (PASTED, f"RT @someone: {PASTED}"[:139] + "…", 1),
        (PASTED, f"@a @b {PASTED.upper()}!! 🔥 #Vote https://example.org/1", 1),
        (PASTED, PASTED.replace("old market", "new school"), 1),
        (HINDI, f"देखिए {HINDI} 🙏 #चुनाव", 1),
        (PASTED, "Polling officers near the old market served tea to everyone in the queue", 2),
        ("Vote for the BJP", "Vote for the DMK", 2),
        ("#Vote https://example.org/1", "#Vote https://example.org/2", 2),
    ],
)
def test_copies_find_each_other_across_batches(database, first, second, messages):
    write_batch(database, [judged(1, text=first)])
    write_batch(database, [judged(2, text=second)])
    assert spread(database, ALL).messages == messages


def test_a_late_original_joins_its_copies_and_comes_first(database):
    cut, dressed = f"RT @x: {PASTED}"[:125] + "…", f"@y Shame! {PASTED}"
    write_batch(database, [judged(1, text=cut, minutes=5), judged(2, text=dressed, minutes=6)])
    assert spread(database, ALL).messages == 2
    write_batch(database, [judged(3, text=PASTED, author="x", hate=True), judged(4)])
    [message] = most_pasted(database, ALL, 5)
    assert message[1:] == (3, 1, 1, 1, 2, NOON, "test", "3", PASTED)
    assert most_pasted(database, ALL, 5, flagged=True) == []

    apply_batch(database, [], {}, [Deletion(source="test", id="3")])
    [message] = most_pasted(
        database, Selection(since=NOON + timedelta(minutes=5)), 5, identities=True
    )
    assert message[1:] == (2, 0, 1, None, 2, NOON, "test", None, cut)


def test_five_accounts_pasting_are_told_from_a_crowd(database):
    pasting = [
        judged(n, text=f"@u{n} {PASTED}", author=f"a{n % 5}", hate=True, actors=["bjp", "aap"])
        for n in range(30)
    ]
    crowd = [judged(f"c{n}", text=f"my own view {n}", author=f"c{n}") for n in range(20)]
    write_batch(database, [*pasting, *crowd, judged("x", source="other", author="a0")])
    for by, selection in [
        ([], ALL),
        (["actor", "state"], ALL),
        (["target"], Selection(target=("individual",), actor=("aap", "bjp"))),
    ]:
        row = rows(database, by, selection)[0]
        assert (row["posts"], row["messages"], row["authors"]) == (51, 22, 26)
        assert (row["flagged"], row["flagged_messages"], row["flagged_authors"]) == (30, 1, 5)


def test_posts_with_no_author_are_neither_one_author_nor_none(database):
    write_batch(database, [judged(1), judged(2, author="")])
    assert spread(database, ALL) == (1, None, 2)
    write_batch(database, [judged(3, author="a")])
    assert spread(database, ALL) == (1, 1, 2)
    assert spread(database, ALL, flagged=True) == (0, 0, 0)


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "Europe/London"])
def test_hours_and_days_hold_the_same_posts_as_in_a_trend(database, zone):
    start = datetime(2024, 10, 26, 17, tzinfo=UTC)  # London's clocks go back that night
    times = [start + timedelta(minutes=17 * n) for n in range(130)]
    write_batch(database, [judged(n, author=str(n), created_at=t) for n, t in enumerate(times)])
    for by in (["5min"], ["hour"], ["day"], ["day", "hour"]):
        found = rows(database, by, zone=find_zone(zone))
        assert [row["authors"] for row in found] == [row["posts"] for row in found]


def test_a_repost_stays_one_whether_it_has_only_a_credit_or_its_text_is_erased(database):
    batch = [
        judged(1, text=PASTED, hate=True, author="a"),
        judged(2, text=PASTED, hate=True, author="b", repost_of="1"),
        judged(3, text=f"RT @a: {PASTED}", hate=True, author="c"),
    ]
    write_batch(database, batch)
    apply_batch(database, [], {}, [Deletion(source="test", id="1")])
    assert pasted_posts(database, NOON, NOON, accounts=1) == []
    purge(database, NOON + timedelta(days=1))
    assert most_pasted(database, Selection(), 1)[0].reposts == 2
    assert len(database.rows(sa.text("SELECT post FROM chunav_posts WHERE repost"))) == 2


def test_one_pseudonym_is_one_author(database):
    write_batch(database, [judged(name, author=name) for name in ("Asha", "@asha", "bala")])
    assert spread(database, Selection()).authors == 2
