import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_classifier.heads import HATE, HEADS, TARGET, WIDTH, decide, probabilities
from chunav_classifier.manifest import Manifest, Seat, Stage
from chunav_classifier.panel import Panel
from chunav_classifier.votes import Blend, hard_vote


def vote(head, votes, f1):
    scores = np.zeros((1, len(votes), WIDTH))
    scores[0, :, head.columns] = np.eye(4)[votes] if head.classes else np.c_[votes]
    return decide(hard_vote(scores, np.tile(np.c_[f1], len(HEADS))), head)[0]


@pytest.mark.parametrize(
    ("votes", "answer"),
    [([0, 0, 0, 1], 0), ([1, 0, 1, 1], 1), ([1, 1, 0, 0], 0), ([1, 0, 0, 1], 1)],
)
def test_the_chunav_papers_figures_11_and_12(votes, answer):
    assert vote(HATE, votes, [0.66, 0.70, 0.65, 0.73]) == answer


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 99)), min_size=1, max_size=7))
def test_most_votes_win_and_then_the_greatest_f1(members):
    def support(choice):
        backers = [f1 for chosen, f1 in members if chosen == choice]
        return len(backers), sum(backers)

    winner = vote(TARGET, [chosen for chosen, _ in members], [f1 / 100 for _, f1 in members])
    assert support(winner) == max(map(support, range(4)))


@given(st.lists(st.floats(-1e6, 1e6), min_size=WIDTH, max_size=WIDTH))
def test_probabilities_are_probabilities(logits):
    scores = probabilities(np.array(logits))
    assert ((scores >= 0) & (scores <= 1)).all()
    assert scores[TARGET.columns].sum() == pytest.approx(1)


def summed(members):
    return Blend({"*": [[1] * WIDTH] * members}, {"*": [0] * WIDTH})


def test_a_language_has_its_own_calibration_or_the_common_one():
    blend = Blend({"*": [[1] * WIDTH], "ta": [[2] * WIDTH]}, {"*": [0] * WIDTH, "ta": [1] * WIDTH})
    assert blend(np.full((2, 1, WIDTH), 3), ["ta", "en"])[:, 0].tolist() == [7, 3]


class Echo:
    """Answers with the number in the text, and notes what it was asked."""

    def __init__(self):
        self.asked = []

    def logits(self, texts):
        self.asked += texts
        return np.tile(np.c_[list(map(float, texts))], WIDTH)


def test_only_uncertain_texts_in_covered_languages_pass_the_first_stage():
    members = [Echo(), Echo(), Echo()]
    seats = [Seat("a", summed(1), []), Seat("b", summed(1), []), Seat("c", summed(1), [], ["en"])]
    stages = [Stage(1, summed(1), {"en": (0.2, 0.9), "hi": (0.2, 0.9)})]
    manifest = Manifest(name="m", languages=[], seats=seats, blend=summed(3), stages=stages)
    scores = Panel(manifest, members).scores(
        ["-5", "1", "5", "0.5", "-1"], ["en", "en", "en", "bn", "hi"]
    )
    assert [member.asked for member in members[1:]] == [["1", "-1"], ["1"]]
    assert scores[:, 0] == pytest.approx(1 / (1 + np.exp([5, -3, -5, -0.5, 2])))


@given(st.lists(st.integers(-30, 30), max_size=12))
def test_a_text_has_the_score_of_the_stage_that_settled_it(tenths):
    members, odds = [Echo(), Echo(), Echo()], np.array(tenths) / 10
    stages = [Stage(n, summed(n), {"en": (0.2, 0.8)}) for n in (1, 2)]
    seats = [Seat(name, summed(1), []) for name in "abc"]
    manifest = Manifest(name="m", languages=[], seats=seats, blend=summed(3), stages=stages)
    scores = Panel(manifest, members).scores(list(map(str, odds)), ["en"] * len(odds))
    heard = 1 + (abs(odds) < np.log(4)) + (abs(2 * odds) < np.log(4)).astype(int)
    assert scores[:, 0] == pytest.approx(1 / (1 + np.exp(-heard * odds)))
    assert [len(member.asked) for member in members] == [sum(heard > n) for n in range(3)]
