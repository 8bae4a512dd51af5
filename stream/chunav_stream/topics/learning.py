"""One update of the topic model."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count, islice

import numpy as np
from scipy.sparse import csr_array

from chunav_core.settings.topics import TopicSettings
from chunav_core.terms import words_and_gaps
from chunav_stream.topics.describing import TOP_WORDS, describe, ranked
from chunav_stream.topics.inference import Floats, infer, term_weights
from chunav_stream.topics.model import Identity, TopicModel
from chunav_stream.topics.seeds import narratives, subjects
from chunav_stream.topics.vocabulary import Vocabulary, Words

MEMORY = 20_000  # posts; older ones fade
MIN_POSTS = 20  # for a first model, and for each topic beyond two
_RECENT = 200  # posts in which to look for a narrative, at least
_BIRTHS = 2  # narratives that one update may add
_CLEARLY = 3  # terms of a post that a topic explains, for the post to be about it
_READINGS = [0.03] * 4
_FIRST_READINGS = [0.0] * 20 + [0.03]  # openness would blur topics that have yet to settle
_SAME_MEANING = 0.4  # cosine between a topic as it was founded and as it is


def learn(
    model: TopicModel,
    texts: Sequence[str],
    settings: TopicSettings,
    earlier: Sequence[str] = (),
    named: Collection[int] = (),
) -> TopicModel | None:
    """The model after these new texts, or None if they are too few to learn from.

    `earlier` texts, newest first, are already learnt: they show what is usual. Topics that are
    `named` are the last to make way for others.
    """
    fresh = distinct_posts(texts)
    window = [*fresh, *distinct_posts(earlier)]
    if len(fresh) < (1 if model.identities else MIN_POSTS):
        return None
    vocabulary = model.vocabulary.admitting(window, model.uses)
    if not vocabulary.keys:
        return None
    posts = vocabulary.matrix(window)
    news = posts[: len(fresh)]
    uses = vocabulary.carry(model.uses, model.vocabulary) + news.sum(axis=0)
    past = vocabulary.carry(model.counts, model.vocabulary)

    wanted = min(settings.count, max(2, int(model.posts + len(fresh)) // MIN_POSTS))
    members = _new_topics(past, posts, len(fresh), wanted, min(_BIRTHS, settings.narratives))
    room = settings.count + settings.narratives - len(members)
    kept = list(range(len(past)))
    if len(kept) > room:
        explained, _ = infer(posts, term_weights(past, uses, vocabulary.scripts))
        clear = explained >= _CLEARLY
        use = clear.mean(axis=0) + clear[: max(len(fresh), _RECENT)].mean(axis=0)
        kept.sort(key=lambda k: (model.identities[k].id not in named, -use[k]))
        kept = sorted(kept[:room])

    from chunav_stream.topics.lda import OnlineLda

    lda = OnlineLda(vocabulary, np.vstack([past[kept], members @ posts]), uses)
    past = np.vstack([past[kept], members[:, len(fresh) :] @ posts[len(fresh) :]])
    counts = lda.step(past, model.posts, news, _READINGS if kept else _FIRST_READINGS)

    known = [*(model.identities[k] for k in kept), *[None] * len(members)]
    alive = np.flatnonzero(counts.sum(axis=1) >= 1)
    if not len(alive):
        return None
    fading = min(1.0, MEMORY / (model.posts + len(fresh)))
    counts = counts[alive] * fading
    identities = _identify([known[k] for k in alive], counts, vocabulary, model.next_id)
    return TopicModel(
        vocabulary,
        counts,
        uses * fading,
        (model.posts + len(fresh)) * fading,
        identities,
        max(model.next_id, *(identity.id + 1 for identity in identities)),
        {
            identity.id: [vocabulary.spellings[term] for term in terms]
            for identity, terms in zip(identities, describe(counts, posts), strict=True)
        },
    )


def distinct_posts(texts: Iterable[str]) -> list[Words]:
    """A message pasted a thousand times is still one message."""
    posts = map(words_and_gaps, dict.fromkeys(texts))
    return list({frozenset(filter(None, post)): post for post in posts if any(post)}.values())


def _new_topics(counts: Floats, posts: csr_array, fresh: int, wanted: int, births: int) -> Floats:
    """New topic by post, 1 for its founders: rising narratives, then any more to make `wanted`."""
    taken = np.zeros(posts.shape[1], bool)
    for terms in ranked(counts, TOP_WORDS):
        taken[terms] = True
    recent = max(fresh, min(_RECENT, posts.shape[0] // 2))
    found = [*islice(narratives(posts, taken, recent), births * (recent < posts.shape[0]))]
    found += islice(subjects(posts, taken), max(0, wanted - len(counts) - len(found)))
    if not (found or len(counts)):  # posts that form no groups are one topic
        found = [np.ones(posts.shape[0], bool)]
    return np.array(found, np.float32).reshape(len(found), posts.shape[0])


def _identify(
    known: Sequence[Identity | None], counts: Floats, vocabulary: Vocabulary, next_id: int
) -> list[Identity]:
    """A topic whose meaning has been replaced gets a new id, so that old trends stay true."""
    identities, ids = [], count(next_id)
    for identity, row in zip(known, counts, strict=True):
        if not identity or _likeness(identity, row, vocabulary) < _SAME_MEANING:
            top = np.argsort(-row, kind="stable")[: 2 * TOP_WORDS]
            identity = Identity(next(ids), {vocabulary.keys[t]: float(row[t]) for t in top})
        identities.append(identity)
    return identities


def _likeness(identity: Identity, counts: Floats, vocabulary: Vocabulary) -> float:
    then = np.array(list(identity.founding.values()), np.float32)
    carried = vocabulary.carry(then, Vocabulary(list(identity.founding)))
    return float(carried @ counts / np.linalg.norm(then) / np.linalg.norm(counts))
