import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_classifier.heads import HATE
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import member_path
from chunav_classifier.members import load_member
from chunav_classifier.training.examples import Examples


def test_it_learns_word_order_and_answers_alike_without_torch(tmp_path):
    torch = pytest.importorskip("torch")
    from chunav_classifier.training.loop import Schedule, fit
    from chunav_classifier.training.reader import ReaderNetwork

    texts = ["they are bad not good", "they are good not bad", "", "good"]
    rows = [(text, {"hate": text.endswith("not good")}) for text in texts]
    torch.manual_seed(0)
    network = ReaderNetwork(texts)
    fit(network, [Examples.of(rows * 400, "")], Schedule(0.01, 16), tmp_path / "reader.pt")
    network.save(member_path(tmp_path, "reader"))

    logits = load_member(member_path(tmp_path, "reader")).logits(texts)
    assert logits[0, HATE.start] > logits[1, HATE.start] + 3
    assert logits == pytest.approx(network.logits(texts), abs=0.1)


@pytest.fixture(scope="module")
def shipped():
    return load_member(member_path(SHIPPED_FOLDER, "reader"))


@given(st.lists(st.text("abkmu हैं!", max_size=400), min_size=1, max_size=8))
def test_no_text_moves_anothers_answer(shipped, texts):
    assert (shipped.logits(texts) == np.vstack([shipped.logits([text]) for text in texts])).all()
