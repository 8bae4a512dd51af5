from datetime import UTC

import pytest

from chunav_core.errors import ChunavError
from chunav_core.labels import ANSWERS, Labels
from chunav_store.questions.selection import Selection
from chunav_store.review.audit_words import statement
from chunav_store.review.audits import audit_rates, claim_blind, corrected_rates, get_audit
from chunav_store.review.reviews import claim_worst, submit
from chunav_store.review.sampling import draw_audit
from tests.support.posts import write_batch
from tests.support.reviews import answer_audit, delete, scored

ALL = Selection()


def is_hate(text):
    return text.startswith("hate")


def fill(database, size, first=0):
    """Of every 20 posts, the model flags 4. One of those is hate, and so is one that it misses."""
    kinds = [(0.9, "hate"), *[(0.6, "fine")] * 3, (0.2, "hate"), *[(0.01, "fine")] * 15]
    posts = [
        scored(n, score, text=f"{truth} {n}", language="ta" if n // 20 % 2 else "hi")
        for n in range(first, first + size)
        for score, truth in [kinds[n % 20]]
    ]
    write_batch(database, posts)


def test_the_weights_undo_the_stratification_at_any_point_of_the_review(database):
    fill(database, 2_000)
    write_batch(database, [scored("uncovered", 0.9, hate=None, language="bn")])
    audit = draw_audit(database, ALL, 100, "asha")
    assert sum(stratum.posts for stratum in get_audit(database).strata) == 2_000
    answer_audit(database, audit, is_hate, most=7)
    assert corrected_rates(database)[0].rate is None
    answer_audit(database, audit, is_hate, most=20)
    [early] = corrected_rates(database)
    answer_audit(database, audit, is_hate)
    [late] = corrected_rates(database)
    assert (late.flagged_rate, late.reviewed, late.waiting) == (0.2, 100, 0)
    assert (early.rate, late.rate) == pytest.approx((0.1, 0.1))
    assert early.low <= late.low < 0.1 < late.high < early.high


def test_one_languages_readers_give_no_rate_for_all(database):
    fill(database, 40)
    answer_audit(database, draw_audit(database, ALL, 100, "asha"), is_hate, languages=["ta"])
    rates = {one.language: one.rate for one in audit_rates(database, get_audit(database))}
    assert rates == {None: None, "hi": None, "ta": pytest.approx(0.1)}


def test_neither_worst_first_reviews_nor_later_posts_enter_it(database):
    fill(database, 40)
    audit = draw_audit(database, ALL, 100, "asha")
    while claim := claim_worst(database, "bala", ALL):
        submit(database, claim, claim.verdict)
    assert corrected_rates(database)[0].reviewed == 0
    write_batch(database, [scored(n, 0.9, text=f"hate {n}") for n in range(100, 130)])
    answer_audit(database, audit, is_hate)
    [found] = corrected_rates(database)
    assert (found.judged, found.rate, found.high) == pytest.approx((40, 0.1, 0.1))
    assert "first judged after the draw: 30 posts" in statement(database, found, UTC)[-1]


def test_deleting_the_hate_unread_cannot_hide_it(database):
    fill(database, 42)
    delete(database, 40, 41)
    audit = draw_audit(database, ALL, 100, "asha")
    delete(database, 0, 4, 20)
    answer_audit(database, audit, is_hate)
    delete(database, 24)  # it has been read, so it still counts
    [found] = corrected_rates(database)
    assert (found.judged, found.reviewed, found.unknown, found.waiting) == (40, 37, 3, 0)
    assert (found.low, found.high) == pytest.approx((1 / 40, 4 / 40))
    assert "before the draw: 2 posts, 2 of them flagged" in statement(database, found, UTC)[-1]


def test_a_post_is_shown_blind_and_answered_once(database):
    fill(database, 20)
    audit = draw_audit(database, ALL, 100, "asha")
    claim = claim_blind(database, audit, "asha")
    assert claim.verdict is None
    assert claim_blind(database, audit, "bala").seq != claim.seq
    submit(database, claim, Labels(hate=None))
    with pytest.raises(ChunavError, match="already has its answer"):
        submit(database, claim, ANSWERS["Not hate"])
    assert corrected_rates(database)[0].unknown == 1


@pytest.mark.parametrize(
    ("selection", "size", "cause"),
    [
        (Selection(flagged=True), 100, "unflagged posts too"),
        (Selection(state=("IN-GA",)), 100, "nothing to audit"),
        (ALL, 5, "100 to 50,000"),
    ],
)
def test_a_draw_that_could_give_no_rate_is_refused(database, selection, size, cause):
    fill(database, 20)
    with pytest.raises(ChunavError, match=cause):
        draw_audit(database, selection, size, "asha")
