"""One step of gensim's online LDA."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chunav_stream.topics.model import WORD_PRIOR, TopicModel, top_words
from chunav_stream.topics.terms import terms

MAX_VOCABULARY = 10_000
MIN_POSTS = 20
_MEMORY = 20_000  # posts; older ones fade
_CHUNK = 500
_FIRST_READINGS = 4_000  # a first model rereads a small sample until it has seen this many posts


def learn(model: TopicModel | None, texts: Sequence[str], topic_count: int) -> TopicModel | None:
    """The model after these texts, or None while they are too few to learn from."""
    from gensim.models import LdaModel

    # A message pasted a thousand times is still one message.
    posts = list(dict.fromkeys(filter(None, (tuple(terms(text)) for text in texts))))
    if len(posts) < (1 if model else MIN_POSTS):
        return None
    frequencies = _frequencies(model, posts)
    positions = {word: position for position, word in enumerate(frequencies)}
    corpus = [list(Counter(positions[t] for t in post if t in positions).items()) for post in posts]
    random = np.random.RandomState(0)
    corpus = [corpus[i] for i in random.permutation(len(corpus))]

    lda = LdaModel(
        id2word=dict(enumerate(frequencies)),
        num_topics=topic_count,
        eta=WORD_PRIOR,
        chunksize=_CHUNK,
        iterations=20,
        eval_every=None,
        random_state=random,
    )
    if model and len(model.ids) == topic_count:
        shared = [word for word in positions if word in model.positions]
        old, new = ([where[w] for w in shared] for where in (model.positions, positions))
        lda.state.sstats[:, new] = model.counts[:, old]
        lda.sync_state()
        # A step in proportion to the news: gensim takes (offset + steps so far) ** -decay.
        lda.state.numdocs = _MEMORY
        lda.update(corpus, decay=1.0, offset=max(10.0, _MEMORY / 4 / min(_CHUNK, len(corpus))))
    else:
        lda.update(corpus, passes=min(20, -(-_FIRST_READINGS // len(corpus))))

    vocabulary = np.array(list(frequencies))
    counts = lda.state.sstats * (_MEMORY / lda.state.numdocs)
    ids, founding_words = _identities(model, top_words(counts, vocabulary))
    return TopicModel(
        vocabulary, np.array(list(frequencies.values()), np.float32), counts, ids, founding_words
    )


def _frequencies(model: TopicModel | None, posts: list[tuple[str, ...]]) -> dict[str, float]:
    """The commonest words of late. A new word takes the place of one that has faded."""
    seen: dict[str, float] = dict(Counter(word for post in posts for word in dict.fromkeys(post)))
    if model:
        fading = _MEMORY / (_MEMORY + len(posts))
        for word, frequency in zip(
            model.vocabulary.tolist(), model.frequencies.tolist(), strict=True
        ):
            seen[word] = seen.get(word, 0) + frequency * fading
    return dict(sorted(seen.items(), key=lambda item: -item[1])[:MAX_VOCABULARY])


def _identities(
    model: TopicModel | None, words: NDArray[np.str_]
) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    """A topic keeps its id while a fifth of its founding words stay on top, so trends stay true."""
    next_id = int(model.ids.max()) + 1 if model else 1
    ids, founding = [], []
    for position, now in enumerate(words):
        if model and len(model.ids) == len(words):
            then = model.founding_words[position]
            if 5 * len(set(then) & set(now)) >= len(now):
                ids.append(model.ids[position])
                founding.append(np.resize(then, len(now)))
                continue
        ids.append(next_id)
        founding.append(now)
        next_id += 1
    return np.array(ids), np.array(founding)
