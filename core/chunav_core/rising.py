"""Terms and hashtags that more posts use now than before."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chunav_core.terms import hashtags, terms

_FEWEST = 5
LEAST_FACTOR = 3
_SIGNIFICANT = 15.1  # G² at p = 0.0001, as thousands of terms are tried

Said = tuple[str | None, str]
"""A post's author, if known, and its text."""


class Rising(NamedTuple):
    """`now` of `now_of` accounts used the term, against `before` of `before_of`."""

    term: str
    now: int
    now_of: int
    before: int
    before_of: int

    @property
    def kind(self) -> str:
        return "hashtag" if self.term.startswith("#") else "term"


def rising_terms(recent: Sequence[Said], earlier: Sequence[Said]) -> list[Rising]:
    """The surest rise first. An account counts once, however often it repeats itself."""
    (now, now_of), (before, before_of) = _users(recent), _users(earlier)
    if not before_of:
        return []
    found = [Rising(term, now[term], now_of, before[term], before_of) for term in sorted(now)]
    scores = rise([r.now for r in found], now_of, [r.before for r in found], before_of)
    return [found[n] for n in np.argsort(-scores, kind="stable") if scores[n]]


def rise(now: ArrayLike, now_of: int, before: ArrayLike, before_of: int) -> NDArray[np.float64]:
    """Dunning's G² for each pair of counts, or 0 where the rise is small or could be chance."""
    counts, totals = np.array([now, before], float), np.array([[now_of], [before_of]])
    scores = np.zeros(counts.shape[1])
    for seen in (counts, totals - counts):
        expected = totals * seen.sum(axis=0) / totals.sum()
        ratio = np.divide(seen, expected, out=np.ones_like(seen), where=seen > 0)
        scores += 2 * (seen * np.log(ratio)).sum(axis=0)
    large = (counts[0] >= _FEWEST) & (counts[0] * before_of >= LEAST_FACTOR * counts[1] * now_of)
    return scores * (large & (scores >= _SIGNIFICANT))


def _users(posts: Iterable[Said]) -> tuple[Counter[str], int]:
    used: dict[str | int, set[str]] = {}
    for number, (author, text) in enumerate(posts):
        used.setdefault(author or number, set()).update(terms(text), hashtags(text))
    return Counter(term for its_terms in used.values() for term in its_terms), len(used)
