"""How good the topics are at each number of them, as in section 4 of the CHUNAV paper."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from chunav_core.errors import ChunavError
from chunav_core.settings.topics import TopicSettings
from chunav_stream.topics.describing import TOP_WORDS
from chunav_stream.topics.learning import distinct_posts, learn
from chunav_stream.topics.model import TopicModel

Lists = Sequence[Sequence[str]]
_DISTINCT = 0.5  # overlap from which two topics are much the same


class Trial(NamedTuple):
    topics: int
    coherence: float
    overlap: float  # the cosine between the two most alike topics
    shared_words: int


def sweep(texts: Sequence[str], counts: Iterable[int]) -> list[Trial]:
    """A count that the texts have too few subjects for is left out."""
    learnt = (learn(TopicModel(), texts, TopicSettings(count, 0, 1)) for count in counts)
    models = list({len(model.identities): model for model in learnt if model}.values())
    if not models:
        raise ChunavError("there are too few different posts to find topics in")
    posts = [models[0].vocabulary.spell(post) for post in distinct_posts(texts)]
    words = [list(model.top_words.values()) for model in models]
    return [
        Trial(len(topics), score, _overlap(model), shared_words(topics))
        for model, topics, score in zip(models, words, coherences(words, posts), strict=True)
    ]


def best(trials: Sequence[Trial]) -> Trial:
    """The most coherent of those whose topics are distinct."""
    return max(trials, key=lambda trial: (trial.overlap < _DISTINCT, trial.coherence))


def coherences(models: Sequence[Lists], posts: Lists, measure: str = "c_v") -> list[float]:
    """Gensim's score for each model's topics, by those of their top words that the posts have."""
    dictionary = Dictionary(posts)
    topics = [
        [word for word in words if word in dictionary.token2id][:TOP_WORDS]
        for model in models
        for words in model
    ]
    scorer = CoherenceModel(
        topics=topics, texts=posts, dictionary=dictionary, coherence=measure, processes=1
    )
    ends = np.cumsum([len(model) for model in models])[:-1]
    return [
        float(part.mean()) for part in np.split(np.array(scorer.get_coherence_per_topic()), ends)
    ]


def shared_words(topics: Lists) -> int:
    """The most that any two topics share of their top ten words."""
    return max((len({*a[:10]} & {*b[:10]}) for a, b in combinations(topics, 2)), default=0)


def _overlap(model: TopicModel) -> float:
    directions = model.counts / np.linalg.norm(model.counts, axis=1, keepdims=True)
    return float(np.triu(directions @ directions.T, 1).max())
