"""The words that show what each topic is about."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from chunav_stream.topics.inference import Floats

TOP_WORDS = 20
_POOL = 80
_HEAD = 5
_KEPT = 50
_NEVER_MEET = -0.2  # milder than NPMI's -1, since a sample misses most meetings of rare words
_FADED = 0.001  # of the count of the topic's commonest term


def ranked(counts: Floats, most: int) -> list[NDArray[np.intp]]:
    """Each topic's terms, by their count in it times its share of their count in all topics."""
    scores = counts * counts / (counts.sum(axis=0) + 1e-9)
    orders = np.argsort(-scores, axis=1, kind="stable")[:, :most]
    return [top[row[top] > _FADED * row.max()] for top, row in zip(orders, counts, strict=True)]


def describe(counts: Floats, posts: csr_array) -> list[list[int]]:
    """Each topic's terms as they are shown: first the twenty that belong together in `posts`."""
    by_term = posts.tocsc()
    shown: list[list[int]] = []
    for pool in ranked(counts, _POOL):
        chosen = _belonging(by_term[:, pool])
        terms = [*pool[chosen].tolist(), *pool[~chosen].tolist()]
        shown.append(_set_apart(terms, shown)[:_KEPT])
    return shown


def _belonging(posts: csc_array) -> NDArray[np.bool_]:
    """Drop the term that meets the others least, by NPMI, until twenty are left."""
    both = (posts.T @ posts).toarray() / (posts.shape[0] + 1)
    with np.errstate(all="ignore"):
        npmi = np.log(both / np.outer(both.diagonal(), both.diagonal())) / -np.log(both)
    npmi[both == 0] = _NEVER_MEET
    np.fill_diagonal(npmi, 0)
    chosen = np.ones(len(npmi), bool)
    for _ in range(len(npmi) - TOP_WORDS):
        # Backwards, so that of terms which the posts cannot tell apart, the weakest goes.
        droppable = np.flatnonzero(chosen)[: _HEAD - 1 : -1]
        chosen[droppable[(npmi[droppable] @ chosen).argmin()]] = False
    return chosen


def _set_apart(terms: list[int], others: list[list[int]]) -> list[int]:
    """Move below the top ten any term that would be a third shared with another topic's."""
    tens = [set(other[:10]) for other in others]
    top: list[int] = []
    for term in terms:
        if len(top) < 10 and all(len(ten.intersection([*top, term])) <= 2 for ten in tens):
            top.append(term)
    return top + [term for term in terms if term not in top]
