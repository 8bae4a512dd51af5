"""Where new topics start: from groups of terms that keep appearing together."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from chunav_core.rising import LEAST_FACTOR, rise

Mask = NDArray[np.bool_]
Terms = NDArray[np.intp]
Votes = NDArray[np.float64]  # for each term

_ANCHORS = 600
_GROUP = 15  # terms
_FEWEST_POSTS = 5
_LEAST_SHARE = 0.005  # of the posts
_BREADTH = 0.3  # 0 ranks groups by tightness alone; 1 by tightness times posts


def subjects(posts: csr_array, taken: Mask) -> Iterator[Mask]:
    """The posts of each group of terms that is mostly not `taken`, best first. Takes its terms."""
    votes = np.ones(len(taken))
    return (_members(posts, group, votes) for group in _groups(posts, taken, ~taken, votes))


def narratives(posts: csr_array, taken: Mask, recent: int) -> Iterator[Mask]:
    """Those subjects of the first `recent` posts which are much rarer in the rest."""
    now, before = posts[:recent], posts[recent:]
    risen = now.mean(axis=0) > LEAST_FACTOR * before.mean(axis=0)
    votes = 1.0 + risen
    for group in _groups(now, taken, risen, votes):
        members = _members(posts, group, votes)
        if rise([members[:recent].sum()], recent, [members[recent:].sum()], before.shape[0])[0]:
            yield members


def _groups(posts: csr_array, taken: Mask, anchors: Mask, votes: Votes) -> Iterator[Terms]:
    uses = posts.sum(axis=0)
    centres = np.flatnonzero(anchors & (uses >= max(_FEWEST_POSTS, _LEAST_SHARE * posts.shape[0])))
    centres = centres[np.argsort(-uses[centres], kind="stable")[:_ANCHORS]]
    groups, pulls = _companions(posts, centres)
    pulls /= uses[centres, None] ** (1 - _BREADTH)
    for _ in centres:
        new = (pulls * ~taken[groups]).sum(axis=1)
        novelty = new / (pulls.sum(axis=1) + 1e-9)
        scores = new * novelty * (novelty > 0.5) * ~taken[centres]
        if not scores[best := scores.argmax()]:
            return
        group = groups[best, pulls[best] > 0]
        pulls[best] = 0
        if _members(posts, group, votes).sum() >= _FEWEST_POSTS:
            taken[group] = True
            yield group


def _members(posts: csr_array, group: Terms, votes: Votes) -> Mask:
    """Posts to which the group's terms give four votes; a short post needs fewer."""
    return posts[:, group] @ votes[group] >= np.clip(0.75 * np.diff(posts.indptr), 2, 4)


def _companions(posts: csr_array, centres: Terms) -> tuple[Terms, NDArray[np.float32]]:
    """For each centre, the terms that join it most beyond chance, and by how much."""
    uses = posts.sum(axis=0)
    pulls = posts.T.tocsr()[centres] @ posts
    chance = uses[centres].repeat(np.diff(pulls.indptr)) * uses[pulls.indices] / posts.shape[0]
    pulls.data *= np.log(np.maximum((pulls.data - 1) / chance, 1))  # one meeting proves nothing
    dense = pulls.toarray()
    groups = np.argsort(-dense, axis=1, kind="stable")[:, :_GROUP]
    return groups, np.take_along_axis(dense, groups, axis=1)
