import random
from collections import Counter

from chunav_core.campaign import find_zone
from chunav_core.settings.topics import TopicSettings
from chunav_store.posts import write_batch
from chunav_store.selection import Selection
from chunav_store.trends import trends
from chunav_stream.topics.keeper import TopicKeeper
from chunav_stream.topics.learning import learn
from chunav_stream.topics.model import TopicModel
from chunav_stream.topics.terms import terms
from tests.support.posts import judged

FARMS = "wheat harvest mandi tractor irrigation fertiliser किसान फसल"
JOBS = "exam recruitment vacancy salary graduates interview வேலை தேர்வு"
FLOODS = "flood embankment boats rainfall shelter rescue बाढ़ வெள்ளம்"


def about(subject, count, seed=0):
    chooser = random.Random(seed)
    return [" ".join(chooser.sample(subject.split(), 5)) for _ in range(count)]


def usual_topic(model, subject):
    [(topic, posts)] = Counter(model.assign(about(subject, 20, seed=9))).most_common(1)
    assert posts >= 18
    return topic


def test_terms_keep_vowel_signs_and_lose_stop_words():
    text = "किसानों के लिए ஒரு தேர்தல் and the Harvest #Tag @name https://example.org 2024"
    assert terms(text) == ["किसानों", "தேர்தல்", "harvest"]


def test_subjects_get_their_own_topics_and_keep_them():
    model = learn(None, about(FARMS, 200) + about(JOBS, 200), 2)
    farms, jobs = usual_topic(model, FARMS), usual_topic(model, JOBS)
    assert farms != jobs
    model = learn(TopicModel.from_bytes(model.to_bytes()), about(JOBS, 100, seed=1), 2)
    assert (usual_topic(model, FARMS), usual_topic(model, JOBS)) == (farms, jobs)


def test_new_words_are_admitted():
    model = learn(None, about(FARMS, 200) + about(JOBS, 200), 3)
    assert model.assign(["flood rescue", "harvest"])[0] is None
    assert learn(model, about(FLOODS, 200), 3).assign(["flood rescue"]) != [None]


def test_one_keeper_learns_and_all_share_it_and_early_posts_get_topics(database):
    texts = about(FARMS, 60) + about(JOBS, 60)
    learner, other = (TopicKeeper(database, TopicSettings(2, 60)) for _ in range(2))
    assert other.assign(texts[:1]) == [None]
    write_batch(database, [judged(n, text=text) for n, text in enumerate(texts)])
    learner.update()
    assert other.assign(texts) == learner.assign(texts)
    counted = {
        t.keys["topic"]: t.posts for t in trends(database, ["topic"], Selection(), find_zone("UTC"))
    }
    assert counted == Counter(other.assign(texts)) and None not in counted
