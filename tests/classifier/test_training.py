import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from chunav_classifier import load_model
from chunav_classifier.heads import HATE, WIDTH
from chunav_classifier.members import load_member, network
from chunav_classifier.members.attention import phrased
from chunav_classifier.training import augmentation, loop, trainer
from chunav_classifier.training.augmentation import augment, back_translate
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.options import METHODS, Options
from chunav_classifier.training.trainer import train_model
from chunav_classifier.training.vectors import with_phrases
from chunav_core.errors import ChunavError
from tests.support.labelled import (
    FILLER,
    INSULTS,
    labelled_rows,
    require_on_hub,
    tiny_encoder,
)

EXAMPLES = Examples.of(labelled_rows(300), "invented")
PROBES = ["the leader speech today", "the scoundrel speech today", "the horde in the village"]
QUICK = {"epochs": 6, "learning_rate": 0.01, "batch_size": 32}


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # these networks are too small to gain from more
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("tiny"))


def trained(folder, **settings):
    train_model(EXAMPLES, Options.of(**QUICK | settings), folder)
    return load_model(str(folder))


def assert_learned(model):
    judgements = model.judge(PROBES)
    assert [judgement.target for judgement in judgements] == [None, "individual", "community"]
    assert judgements == [model.judge([text])[0] for text in PROBES]
    assert model.judge([""])[0].hate is None


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_and_explains(tmp_path, method):
    model = trained(tmp_path, methods=[method])
    assert_learned(model)
    assert model.explain(PROBES[1]).words[0].word == "scoundrel"


def test_attention_shares_add_up_over_sentences(tmp_path):
    words = trained(tmp_path, preset="tamil", epochs=1).explain("the road. a horde! no water").words
    assert len(words) == 6
    assert sum(word.weight for word in words) == pytest.approx(1, abs=1e-3)


def test_the_chunav_preset_is_a_hard_vote_of_encoders(tmp_path, encoder):
    assert len(Options.of("chunav").encoders) == 4
    model = trained(tmp_path, preset="chunav", encoders=[encoder, encoder], methods=["svm"])
    assert model.panel.manifest.blend is None
    assert_learned(model)
    assert [vote.hate for vote in model.explain(PROBES[1]).votes] == [True] * 3


@pytest.mark.parametrize("method", ["cnn-bilstm", "han-gru", "encoder"])
def test_padded_batches_agree_with_single_texts_even_when_memory_runs_out(
    tmp_path, encoder, monkeypatch, method
):
    choice = {"encoders": [encoder]} if method == "encoder" else {"methods": [method]}
    [member] = trained(tmp_path, epochs=1, **choice).panel.members
    texts = ["vote. the road", *EXAMPLES.texts[:20]]
    alone, pad = member.logits(texts), network.pad

    def cramped(items, multiple):
        if len(items) > 8:
            raise torch.OutOfMemoryError
        return pad(items, multiple)

    monkeypatch.setattr(network, "pad", cramped)
    member.rows = 32
    assert member.logits(texts) == pytest.approx(alone, abs=0.03)
    assert member.rows == 8


def test_encoders_come_from_a_folder_when_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CHUNAV_ENCODERS", str(tmp_path))
    tiny_encoder(tmp_path / "tiny")
    trained(tmp_path / "model", encoders=["nobody/tiny"], epochs=1)
    (tmp_path / "tiny" / "model.safetensors").unlink()
    with pytest.raises(ChunavError, match="cannot load nobody/tiny"):
        load_member(tmp_path / "model" / "tiny.safetensors")


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    whole = trained(tmp_path / "whole", methods=["bilstm"], epochs=3)
    batches, begun = loop._batches, []

    def interrupted_once(network, examples, schedule, epoch):
        begun.append(epoch)
        if begun == [1, 2]:
            raise KeyboardInterrupt
        return batches(network, examples, schedule, epoch)

    monkeypatch.setattr(loop, "_batches", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "cut", methods=["bilstm"], epochs=3)
    assert trained(tmp_path / "cut", methods=["bilstm"], epochs=3).version == whole.version
    assert begun == [1, 2, 2, 3]
    assert (
        trained(tmp_path / "other", methods=["bilstm"], epochs=3, seed=1).version != whole.version
    )


def test_light_answers_the_heads_that_had_no_labels(tmp_path):
    [ours], [lights] = trained(tmp_path).judge(PROBES[1:2]), load_model("light").judge(PROBES[1:2])
    assert (ours.fake_score, ours.severity_scores) == (lights.fake_score, lights.severity_scores)
    assert ours.hate_score != lights.hate_score


def test_word_vectors_come_from_a_file(tmp_path):
    words = [*FILLER, *INSULTS]
    lines = [f"{w} {' '.join(map(str, row))}" for w, row in zip(words, np.eye(17), strict=True)]
    (path := tmp_path / "words.vec").write_text("\n".join(["17 17", *lines]))
    model = trained(tmp_path, preset="faux-hate", vectors=path)
    assert model.panel.members[0].settings["dimensions"] == 17
    assert_learned(model)
    path.write_text("not vectors at all")
    with pytest.raises(ChunavError, match="as word2vec vectors"):
        trained(tmp_path, preset="faux-hate", vectors=path)


def test_phrases_are_found_by_npmi_and_applied_as_gensim_does():
    sentences = [[*text.split(), "lok", "sabha"] for text in EXAMPLES.texts]
    joined = with_phrases(sentences)
    assert {word for sentence in joined for word in sentence if "_" in word} == {"lok_sabha"}
    assert phrased(sentences[0], {"lok_sabha"}) == [*joined[0], "lok_sabha"]


def test_focal_loss_discounts_what_is_already_right():
    labels = torch.tensor(Examples.of([("", {"hate": 1})], "a").labels)
    logits = torch.full((1, WIDTH), float(np.log(9)))
    assert loop.loss(logits, labels).item() == pytest.approx(-np.log(0.9), rel=1e-4)
    assert loop.loss(logits, labels, 2).item() == pytest.approx(-0.01 * np.log(0.9), rel=1e-4)


def test_no_validation_text_is_trained_on_or_augmented(tmp_path, monkeypatch):
    seen, train_method = [], trainer.train_method

    def watched(name, examples, *rest):
        seen.append(examples)
        train_method(name, examples, *rest)

    monkeypatch.setattr(trainer, "train_method", watched)
    held = Examples.of([(text.upper(), labels) for text, labels in labelled_rows(40)], "held")
    [hate, _] = train_model(EXAMPLES, Options.of(augment="oversample"), tmp_path, held)
    assert hate.rows == 40
    assert set(seen[0].texts).isdisjoint(EXAMPLES.texts[:40])
    assert np.ptp(np.bincount(seen[0].classes(HATE))) == 0


def test_contextual_augmentation_adds_a_word_to_the_rarer_class(encoder):
    examples = EXAMPLES.take(range(10))
    more = augment(examples, Options.of(augment="contextual", masked_model=encoder))
    assert more.classes(HATE)[10:].tolist() == [1, 1]
    for words in map(str.split, more.texts[10:]):
        shorter = {" ".join(words[:n] + words[n + 1 :]) for n in range(len(words))}
        assert not shorter.isdisjoint(examples.texts)


def test_a_round_trip_goes_through_each_translator_in_turn(monkeypatch):
    require_on_hub(name := "google-t5/t5-small")
    legs, translate = [], augmentation._translate

    def watched(texts, translator):
        legs.append((texts, translate(texts, translator)))
        return legs[-1][1]

    monkeypatch.setattr(augmentation, "_translate", watched)
    torch.manual_seed(0)
    translators = [f"{name}=translate English to German:", f"{name}=translate German to English:"]
    returned = back_translate(["The house is wonderful."], translators)
    (_, german), (sent_back, english) = legs
    assert "Haus" in german[0]
    assert (sent_back, returned) == (german, english)
