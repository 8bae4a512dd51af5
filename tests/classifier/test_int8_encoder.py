import numpy as np
import pytest

pytest.importorskip("torch")

from chunav_classifier import members
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import member_path
from chunav_classifier.members.encoder import Encoder
from chunav_classifier.members.int8_encoder import Int8Encoder
from chunav_classifier.members.int8_graph import _rounded
from chunav_classifier.members.pretrained import pretrained_file
from chunav_classifier.shipped.encoders import ENCODERS
from chunav_classifier.shipped.written import templates, written
from chunav_core.errors import ChunavError
from tests.support.labelled import require_on_hub


@pytest.mark.parametrize("name", ENCODERS)
def test_eight_bits_agree_with_the_network_that_a_gpu_runs(name, monkeypatch):
    require_on_hub(ENCODERS[name].base)
    heard = ENCODERS[name].languages
    sentences = written(row for row in templates("dev") if row["language"] in heard)
    texts = ["", *sentences.at_most(24).cleaned().texts]
    loaded = []
    for gpu in (False, True):
        monkeypatch.setattr(members, "has_gpu", lambda gpu=gpu: gpu)
        loaded.append(members.load_member(member_path(SHIPPED_FOLDER, name)))
    rounded, exact = loaded
    assert (type(rounded), type(exact)) == (Int8Encoder, Encoder)
    ours, theirs = rounded.logits(texts), exact.logits(texts)
    assert np.std(ours - theirs) < 0.1 * np.std(theirs)
    assert (ours == np.vstack([rounded.logits([text]) for text in texts])).all()


def test_neighbouring_products_fit_in_sixteen_bits():
    weights = np.random.default_rng(0).standard_t(3, (500, 64)).astype(np.float32)
    whole, steps = _rounded(weights)
    assert (np.abs(whole * steps - weights.T) <= steps * 0.501).all()
    for sign in (1, -1):
        products = 255 * (sign * whole.astype(int)).clip(0)
        assert (products[::2] + products[1::2]).max() < 2**15


def test_a_folder_that_lacks_a_file_is_named(tmp_path, monkeypatch):
    (tmp_path / "roberta-base").mkdir()
    monkeypatch.setenv("CHUNAV_ENCODERS", str(tmp_path))
    with pytest.raises(ChunavError, match="cannot load FacebookAI/roberta-base"):
        members.load_member(member_path(SHIPPED_FOLDER, "roberta"))


def test_another_models_files_are_named_and_no_post_is_blamed(tmp_path, monkeypatch):
    require_on_hub("FacebookAI/roberta-base")
    base = pretrained_file("FacebookAI/roberta-base", "config.json").parent
    for file in ("tokenizer.json", "model.safetensors"):
        pretrained_file("FacebookAI/roberta-base", file)
    (tmp_path / "xlm-roberta-large").symlink_to(base)
    monkeypatch.setenv("CHUNAV_ENCODERS", str(tmp_path))
    member = members.load_member(member_path(SHIPPED_FOLDER, "xlm-roberta-large"))
    with pytest.raises(ChunavError, match=r"xlm-roberta-large: its files .* of another model"):
        member.logits(["vote"])
