import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("sklearn")

from sklearn.metrics import f1_score

from chunav_classifier.heads import HATE, SEVERITY, TARGET, WIDTH, probabilities
from chunav_classifier.training.calibration import Calibration, best_cut
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.labels import parse_label
from chunav_classifier.training.metrics import measure
from chunav_classifier.training.splits import assign_folds
from chunav_core.errors import ChunavError


def test_metrics_match_a_worked_example():
    examples = Examples.of(
        [("", {"severity": s}) for s in ("low", "low", "low", "high", None)], "a"
    )
    scores = np.zeros((5, WIDTH))
    scores[:, SEVERITY.columns] = np.eye(3)[[0, 0, 2, 2, 1]]
    [result] = measure(examples, scores)
    assert (result.rows, result.accuracy, result.precision) == (4, 0.75, 0.75)
    assert (result.recall, result.mae) == pytest.approx((5 / 6, 1 / 3))
    assert (result.f1, result.weighted_f1) == pytest.approx((11 / 15, 23 / 30))
    assert result.confusion["low"] == {"low": 2, "medium": 0, "high": 1}


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=20))
def test_no_threshold_beats_the_best_cut(pairs):
    scores, truth = np.array([(0, 0), (9, 1), *pairs]).T
    best = f1_score(truth, scores > best_cut(scores, truth), average="macro")
    assert best == pytest.approx(
        max(f1_score(truth, scores > n, average="macro") for n in range(9))
    )


def test_calibration_levels_false_alarms_across_languages_and_ignores_a_noisy_member():
    random = np.random.default_rng(0)
    hinglish = np.arange(4000) % 2 == 0
    truth = random.random(4000) < np.where(hinglish, 0.6, 0.1)
    logits = random.normal(size=(4000, 2, WIDTH))
    logits[:, 0, 0] += 2 * truth + 3 * hinglish
    languages = np.where(hinglish, "hi-Latn", "hi").tolist()
    examples = Examples.of([("", {"hate": hate}) for hate in truth], "a")
    blend = Calibration(examples, languages, {"hate": {"*": 0.05}}).blend(logits)
    flagged = probabilities(blend(logits, languages))[:, 0] >= 0.5
    for rows in (hinglish, ~hinglish):
        assert flagged[rows & ~truth].mean() == pytest.approx(0.05, abs=0.005)
        assert flagged[rows & truth].mean() > 0.55
    assert blend.weights["hi"][1][0] < 0.2 < 1.5 < blend.weights["hi"][0][0]


def test_base_rates_are_each_sets_own():
    rare = Examples.of([("", {"hate": n == 0}) for n in range(5)], "rare")
    clean = Examples.of([("", {"hate": 0})], "clean")
    assert Examples.join([rare, clean]).base_rates()[:, 0] == pytest.approx(
        [np.log(1 / 4)] * 5 + [0]
    )


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=1), st.integers(2, 5))
def test_copies_share_a_fold_and_classes_are_spread_evenly(rows, folds):
    texts = [f"POST {n} 🙏 @someone" if loud else f"post {n}" for n, loud in rows]
    labels = [{"hate": n % 3 == 0} for n, _ in rows]
    assigned = assign_folds(Examples.of(zip(texts, labels, strict=True), "a"), folds, seed=0)
    placed = {(n, fold) for (n, _), fold in zip(rows, assigned, strict=True)}
    assert len(placed) == len({n for n, _ in rows})
    assert np.ptp(np.bincount([fold for n, fold in placed if n % 3 == 0], minlength=folds)) <= 1


@pytest.mark.parametrize(
    ("head", "cells", "label"),
    [
        (HATE, ["1", "1.0", "1E+00", "TRUE", "Hate speech", "HOF", "offensive"], 1),
        (HATE, ["0", "0,0", "No", "Non-Hate", "not_offensive", "NOT", "none"], 0),
        (TARGET, ["R", "Religion", "group"], "community"),
        (TARGET, ["O", "Organisation."], "organization"),
        (TARGET, ["", "N/A", "none", "-"], None),
    ],
)
def test_labels_are_read_as_people_write_them(head, cells, label):
    assert {parse_label(head, cell) for cell in cells} == {label}


@given(st.integers().filter(lambda n: n not in (0, 1)))
def test_other_numbers_are_refused(number):
    with pytest.raises(ChunavError, match="is no hate label"):
        parse_label(HATE, str(number))
