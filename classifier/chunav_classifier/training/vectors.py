"""Word and phrase vectors: skip-gram trained here with gensim, or read from a user's file."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from gensim.models import KeyedVectors, Phrases, Word2Vec

from chunav_classifier.members.recurrent import Lookup
from chunav_core.errors import ChunavError

Sentences = Sequence[Sequence[str]]
_MOST_READ = 500_000  # words; a file lists the commonest first


def skip_gram(sentences: Sentences, seed: int, dimensions: int = 300) -> KeyedVectors:
    """One worker, because more would make the result depend on timing."""
    if max(Counter(chain.from_iterable(sentences)).values(), default=0) < 2:
        raise ChunavError("no word occurs twice, so there is too little text to learn vectors")
    settings = {"vector_size": dimensions, "sg": 1, "min_count": 2, "epochs": 10}
    return Word2Vec(sentences, seed=seed, workers=1, **settings).wv


def with_phrases(sentences: Sentences) -> Sentences:
    """The sentences, with each pair of words of high normalised PMI joined by an underscore."""
    phrases = Phrases(sentences, min_count=3, threshold=0.4, scoring="npmi").freeze()
    return [phrases[sentence] for sentence in sentences]


def read_vectors(path: Path, sentences: Sentences) -> KeyedVectors:
    """The vectors of the sentences' words, from a file in word2vec's text or binary format."""
    try:
        vectors = KeyedVectors.load_word2vec_format(
            str(path), binary=".bin" in path.suffixes, limit=_MOST_READ
        )
    except (OSError, ValueError, EOFError) as error:
        raise ChunavError(f"cannot read {path} as word2vec vectors: {error}") from None
    words = [word for word in dict.fromkeys(chain.from_iterable(sentences)) if word in vectors]
    if not words:
        raise ChunavError(f"{path} has no vector for any word of the training texts")
    return vectors.vectors_for_all(words, allow_inference=False)


def fill(lookup: Lookup, vectors: KeyedVectors) -> None:
    rows = np.vstack([np.zeros(vectors.vector_size, np.float32), vectors.vectors])
    lookup.weight.data.copy_(torch.from_numpy(rows))
