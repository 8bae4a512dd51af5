import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from gensim.models import LdaModel
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from chunav_core.campaign import find_zone
from chunav_core.settings.topics import TopicSettings
from chunav_core.terms import words_and_gaps
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.topics import model_newer_than, name_topics, topic_labels
from chunav_stream.topics import inference, learning, vocabulary
from chunav_stream.topics.describing import describe
from chunav_stream.topics.keeper import TopicKeeper
from chunav_stream.topics.learning import learn
from chunav_stream.topics.model import TopicModel
from chunav_stream.topics.sweep import best, shared_words, sweep
from tests.support.posts import judged, write_batch
from tests.support.subjects import FARMS, FLOODS, JOBS, TRAINS, about


def settings(count, narratives=2):
    return TopicSettings(count, narratives, 60)


def founded(*subjects, each=150):
    texts = [text for subject in subjects for text in about(subject, each)]
    return learn(TopicModel(), texts, settings(len(subjects))), texts


def usual_topic(model, subject):
    [(topic, posts)] = Counter(model.assign(about(subject, 20, seed=9))).most_common(1)
    assert posts >= 18
    return topic


def test_subjects_get_their_own_topics_and_keep_them():
    model, texts = founded(FARMS, JOBS)
    farms, jobs = usual_topic(model, FARMS), usual_topic(model, JOBS)
    assert farms != jobs
    assert set(model.top_words[farms][:10]) <= set(FARMS.split())
    saved = TopicModel.from_bytes(model.to_bytes())
    model = learn(saved, about(JOBS, 100, seed=1), settings(2), texts)
    assert (usual_topic(model, FARMS), usual_topic(model, JOBS)) == (farms, jobs)
    assert len(model.identities) == 2


def test_a_subject_is_one_topic_in_all_four_languages():
    farms = [
        "farmers crop wheat loan irrigation tractor acre sowing",
        "किसानों फसल गेहूं कर्ज सिंचाई बुवाई खलिहान बीघा",
        "kisan fasal gehu karz sinchai khet buvai bigha",
        "விவசாயிகள் பயிர்கள் கோதுமை கடன் பாசனம் வயல் உழவு ஏக்கர்",
    ]
    jobs = [
        "jobs youth exam salary unemployment resume degree interview",
        "नौकरी युवाओं परीक्षा वेतन बेरोजगारी डिग्री अभ्यर्थी साक्षात्कार",
        "naukri yuva pariksha vetan berozgari padhai daftar tankha",
        "வேலை இளைஞர்கள் தேர்வு சம்பளம் வேலையின்மை பட்டம் நேர்காணல் அலுவலகம்",
    ]
    texts = [text for subject in farms + jobs for text in about(subject, 40)]
    model = learn(TopicModel(), texts, settings(2))
    topics = [{usual_topic(model, words) for words in subject} for subject in (farms, jobs)]
    assert sorted(map(sorted, topics)) == [[1], [2]]


def test_words_that_go_together_are_joined():
    texts = [f"model code {text}" for text in about(FARMS, 60)] + about(JOBS, 60)
    model = learn(TopicModel(), texts, settings(2))
    assert "model_code" in model.top_words[usual_topic(model, FARMS)]
    assert model.vocabulary.spell(words_and_gaps("Model code; model of code")) == ["model_code"]


def test_a_narrative_of_new_words_gets_a_new_topic_at_once():
    model, texts = founded(FARMS, JOBS)
    assert model.assign(["embankment boats"]) == [None]
    news = about(FARMS, 150, seed=1) + about(JOBS, 150, seed=1) + about(FLOODS, 15)
    later = learn(model, news, settings(2), texts)
    assert usual_topic(later, FLOODS) == 3
    assert usual_topic(later, FARMS) == usual_topic(model, FARMS)


def test_one_pasted_message_is_no_topic():
    model, texts = founded(FARMS, JOBS)
    pasted = [f"{FLOODS} https://example.org/{n}" for n in range(500)]
    assert len(learn(model, about(FARMS, 50, seed=1) + pasted, settings(2), texts).identities) == 2


@pytest.mark.parametrize("named", [False, True])
def test_the_least_used_topic_without_a_name_makes_way(named):
    texts = about(FARMS, 200) + about(JOBS, 100) + about(TRAINS, 40)
    model = learn(TopicModel(), texts, settings(3))
    farms, jobs, trains = (usual_topic(model, subject) for subject in (FARMS, JOBS, TRAINS))
    later = learn(model, about(FLOODS, 200), settings(2, 1), texts, [trains] * named)
    assert set(later.top_words) == {farms, trains if named else jobs, 4}


def test_a_topic_whose_meaning_is_replaced_gets_a_new_id(monkeypatch):
    monkeypatch.setattr(learning, "MEMORY", 200)
    model, _ = founded(FARMS, JOBS)
    farms, jobs = usual_topic(model, FARMS), usual_topic(model, JOBS)
    drift = FARMS.split() + FLOODS.split()
    for step in [*range(13), 12, 12, 12]:
        news = about(" ".join(drift[step : step + 12]), 100, step) + about(JOBS, 100, step)
        model = learn(model, news, settings(2, 0))
    assert farms not in model.top_words
    assert (usual_topic(model, JOBS), usual_topic(model, FLOODS) > 2) == (jobs, True)


def test_the_vocabulary_is_bounded_and_still_admits_new_words(monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_TERMS", 30)
    model, _ = founded(FARMS, JOBS)
    for subject in (FLOODS, TRAINS):
        model = learn(model, about(subject, 50), settings(4))
        assert set(subject.split()) <= set(model.vocabulary.spellings)
        assert model.counts.shape[1] == 30


@given(st.lists(st.lists(st.text("abक्ா #_1", max_size=30), max_size=40), max_size=3))
def test_any_texts_can_be_learnt_and_assigned(batches):
    model, earlier = founded(FARMS, each=25) if len(batches) % 2 else (TopicModel(), [])
    for texts in batches:
        model = learn(model, texts, settings(3), earlier) or model
        assert set(model.assign(texts)) <= {None, *model.top_words}
        assert np.isfinite(model.counts).all()
        earlier = texts


def test_the_e_step_agrees_with_gensims(monkeypatch):
    monkeypatch.setattr(inference, "_ROUNDS", 100)
    chooser = np.random.default_rng(0)
    posts = csr_array((chooser.random((30, 40)) < 0.3).astype(np.float32))
    lda = LdaModel(num_topics=3, id2word={n: n for n in range(40)}, alpha=0.1, random_state=0)
    lda.expElogbeta = chooser.dirichlet([0.2] * 40, 3).astype(np.float32) + 1e-3
    corpus = [[(term, 1) for term in np.flatnonzero(row)] for row in posts.toarray()]
    gamma, counts = lda.inference(corpus, collect_sstats=True)
    explained, ours = inference.infer(posts, lda.expElogbeta)
    assert np.allclose(explained, gamma[:, :-1] - 0.1, atol=0.05)
    assert np.allclose(ours, counts[:-1], atol=0.1)


def test_even_alike_topics_show_different_words():
    counts = np.random.default_rng(0).gamma(5, size=60).astype(np.float32) * np.ones((3, 1))
    assert shared_words(describe(counts, csr_array(np.eye(60)))) == 2


def test_the_sweep_finds_the_number_of_subjects():
    chooser = random.Random(0)
    words = ["".join(letters) for letters in product("kmpz", "aeiou", "bdfg", ["ix"])]
    texts = [" ".join(chooser.sample(words[n % 4 :: 4], 7)) for n in range(400)]
    trials = sweep(texts, [2, 4])
    assert [trial.topics for trial in trials] == [2, 4]
    assert best(trials).topics == 4 and best(trials).overlap < 0.1


def test_keepers_share_one_model_and_early_posts_get_topics(database):
    texts = about(FARMS, 60) + about(JOBS, 60)
    learner, other = (TopicKeeper(database, settings(2)) for _ in range(2))
    write_batch(database, [judged(n, text=text) for n, text in enumerate(texts[:5])])
    learner.update()
    assert other.assign(texts[:1]) == [None]
    write_batch(database, [judged(n, text=text) for n, text in enumerate(texts)])
    learner.update()
    assert other.assign(texts) == learner.assign(texts)
    counted = {
        t.keys["topic"]: t.posts for t in trends(database, ["topic"], Selection(), find_zone("UTC"))
    }
    assert counted == Counter(other.assign(texts)) and None not in counted


def test_a_name_survives_updates_and_restarts(database):
    def store_and_update(start, texts):
        write_batch(database, [judged(n, text=text) for n, text in enumerate(texts, start)])
        keeper = TopicKeeper(database, settings(2))
        keeper.update()
        return keeper

    farms = usual_topic(store_and_update(0, about(FARMS, 100) + about(JOBS, 100)), FARMS)
    name_topics(database, {farms: "Farming"})
    keeper = store_and_update(200, about(FARMS, 100, seed=1) + about(FLOODS, 100))
    assert topic_labels(database)[usual_topic(keeper, FARMS)] == "Farming"
    assert usual_topic(keeper, FLOODS) == 3


def test_foreseen_posts_are_stored_with_their_topics_and_learnt_once(database):
    keeper = TopicKeeper(database, settings(2))
    for start, texts in [(0, about(FARMS, 100) + about(JOBS, 100)), (200, about(FLOODS, 100))]:
        with keeper.foreseeing(texts):
            learnt = model_newer_than(database, 0).data
            topics = keeper.assign(texts)
            rows = enumerate(zip(texts, topics, strict=True), start)
            write_batch(database, [judged(n, text=text, topic=topic) for n, (text, topic) in rows])
        assert model_newer_than(database, 0).data == learnt
    assert set(topics) == {3}


def test_assigning_does_not_wait_for_an_update(database, monkeypatch):
    keeper = TopicKeeper(database, settings(2))
    texts = about(FARMS, 60) + about(JOBS, 60)
    write_batch(database, [judged(n, text=text) for n, text in enumerate(texts)])
    keeper.update()
    before, during = keeper.assign(texts), []

    def classify():
        during.extend(keeper.assign(texts))
        write_batch(database, [judged("during")])

    write_batch(database, [judged("more")])
    with ThreadPoolExecutor() as pool:
        monkeypatch.setattr(
            "chunav_stream.topics.keeper.learn", lambda *_: pool.submit(classify).result(60)
        )
        keeper.update()
    assert during == before
