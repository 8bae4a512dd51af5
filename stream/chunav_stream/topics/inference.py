"""LDA's E-step on many posts at once; gensim's loops over them in Python."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]

WORD_PRIOR = 0.1
_TOPIC_PRIOR = 0.1
_SCRIPT_BLINDNESS = 0.9
_BACKGROUND = 0.7  # its handicap against the topics
_ROUNDS = 6


def term_weights(counts: Floats, uses: Floats, scripts: NDArray[np.intp]) -> Floats:
    """LDA's weight for each term in each topic, and last in a background of all posts' `uses`.

    The background soaks up the words that go with any subject.

    Plain LDA gains most by giving each script a topic. Discounting what a topic spends on a script
    takes that gain away, and leaves the glossary's subjects to draw the languages together.
    """
    smoothed = np.vstack([counts, uses]) + np.float32(WORD_PRIOR)
    by_script = smoothed @ np.eye(scripts.max() + 1, dtype=np.float32)[scripts]
    total = by_script.sum(axis=1, keepdims=True)
    weights = (
        _exp_digamma(smoothed) / (total * (by_script / total) ** _SCRIPT_BLINDNESS)[:, scripts]
    )
    weights[-1] *= _BACKGROUND
    return weights


def infer(posts: csr_array, weights: Floats) -> tuple[Floats, Floats]:
    """How many terms each topic explains: post by topic, and topic by term."""
    by_term = np.ascontiguousarray((weights / weights.max(axis=0)).T)
    by_use, lengths = by_term[posts.indices], np.diff(posts.indptr)
    explained: Floats = np.ones((posts.shape[0], len(weights)), np.float32)
    scaled = posts.copy()
    for _ in range(_ROUNDS):
        shares = _exp_digamma(explained + _TOPIC_PRIOR)
        scaled.data = posts.data / np.einsum("ik,ik->i", by_use, shares.repeat(lengths, axis=0))
        explained = shares * (scaled @ by_term)
    return explained[:, :-1], (by_term * (scaled.T @ shares)).T[:-1]


def _exp_digamma(x: Floats) -> Floats:
    """Within 1%, and many times quicker than through SciPy."""
    return (x + 0.5 + 1 / (24 * x + 16)) * np.exp(-1 / x)
