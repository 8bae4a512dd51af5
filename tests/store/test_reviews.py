from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from chunav_core.errors import ChunavError
from chunav_core.labels import ANSWERS
from chunav_core.watch import Match
from chunav_store.alerts.phrase_hits import scan_posts
from chunav_store.questions.listing import find_posts
from chunav_store.questions.selection import Selection
from chunav_store.review.claims import CLAIM_LIFE, skip
from chunav_store.review.reviews import claim_worst, reopen, submit, trail, training_rows
from tests.support.posts import NOON, write_batch
from tests.support.reviews import delete, scored

ALL, NOT_HATE = Selection(), ANSWERS["Not hate"]


def drain(database, reviewer="asha", selection=ALL):
    while claim := claim_worst(database, reviewer, selection):
        submit(database, claim, claim.verdict)
        yield claim.text


def test_the_worst_come_first_and_a_pasted_message_comes_once(database):
    posts = [
        scored(1, 0.99, text="rude"),
        scored(2, 0.6, text="bigoted", target="community"),
        scored(3, 0.6, "high", text="severe"),
        scored(4, 0.1, text="violent"),
        scored(5, 0.1, text="clean"),
        scored(6, 0.9, "high", text="deleted"),
        *(scored(n, 0.7, text="pasted") for n in range(10, 15)),
    ]
    write_batch(database, posts)
    delete(database, 6)
    scan_posts(database, lambda t: Match("violence", t) if t == "violent" else None, NOON, NOON)
    assert list(drain(database)) == ["violent", "severe", "bigoted", "rude", "pasted"]


def test_volunteers_at_once_never_share_a_post(database):
    write_batch(database, [scored(n, 0.5 + n / 100) for n in range(30)])
    with ThreadPoolExecutor(4) as pool:
        shares = pool.map(lambda name: list(drain(database, name)), "abcd")
    read = [text for share in shares for text in share]
    assert len(read) == len(set(read)) == 30


def test_a_claim_holds_until_it_lapses(database):
    write_batch(database, [scored(1, 0.8), scored(2, 0.7)])
    first = claim_worst(database, "asha", ALL, NOON)
    assert claim_worst(database, "bala", ALL, NOON).seq != first.seq
    assert claim_worst(database, "chet", ALL, NOON) is None
    write_batch(database, [scored(3, 0.9, language="hi")])
    assert claim_worst(database, "asha", ALL, NOON) == first
    english = Selection(language=("en",))
    assert claim_worst(database, "chet", english, NOON + CLAIM_LIFE).seq == first.seq


def test_a_skipped_post_goes_to_someone_else(database):
    write_batch(database, [scored(1, 0.8)])
    claim = claim_worst(database, "asha", ALL)
    skip(database, claim)
    assert claim_worst(database, "asha", ALL) is None
    assert claim_worst(database, "bala", ALL).seq == claim.seq


def test_the_trail_keeps_every_review_and_the_verdict_is_untouched(database):
    write_batch(database, [scored(1, 0.8)])
    before = find_posts(database, ALL, identities=True, limit=5)
    claim = claim_worst(database, "asha", ALL)
    submit(database, claim, claim.verdict)
    submit(database, reopen(database, "bala", claim.seq), NOT_HATE, " satire\x00 ")
    assert [(r.reviewer, r.outcome, r.note) for r in trail(database)] == [
        ("bala", "corrected", "satire"),
        ("asha", "confirmed", None),
    ]
    assert [row["hate"] for row in training_rows(database)] == [False]
    assert find_posts(database, ALL, identities=True, limit=5) == before


def test_a_label_never_passes_to_an_edited_text(database):
    def edit(minutes, text):
        write_batch(database, [scored(1, 0.8, text=text, edited_at=NOON + timedelta(minutes))])

    write_batch(database, [scored(1, 0.8)])
    list(drain(database))
    edit(1, "second")
    assert list(training_rows(database)) == []
    claim = claim_worst(database, "asha", ALL)
    edit(2, "third")
    with pytest.raises(ChunavError, match="edited while you read"):
        submit(database, claim, NOT_HATE)
    assert list(drain(database)) == ["third"]
