"""The top TF-IDF words of each class of post, as in tables 5 and 6 of the CHUNAV paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import hypot, log
from typing import NamedTuple

from chunav_core.terms import terms
from chunav_core.verdict import TARGETS

CLASSES = ("all", "not_hate", "hate", *TARGETS)


class Keyword(NamedTuple):
    group: str
    posts: int
    word: str
    tf_idf: float


def keywords(posts: Iterable[tuple[str, bool | None, str | None]], most: int) -> list[Keyword]:
    """From each post's text, hate and target: the mean of its class's unit TF-IDF vectors.

    A text counts once in a class, however often it was pasted.
    """
    counted = [(Counter(terms(text)), hate, target) for text, hate, target in dict.fromkeys(posts)]
    uses = Counter(word for words, _, _ in counted for word in words)
    idf = {word: 1 + log((1 + len(counted)) / (1 + n)) for word, n in uses.items()}
    sums: dict[str, defaultdict[str, float]] = {group: defaultdict(float) for group in CLASSES}
    sizes: Counter[str] = Counter()
    for words, hate, target in counted:
        weights = {word: n * idf[word] for word, n in words.items()}
        length = hypot(*weights.values())
        verdict = None if hate is None else "hate" if hate else "not_hate"
        for group in filter(None, ("all", verdict, target)):
            sizes[group] += 1
            for word, weight in weights.items():
                sums[group][word] += weight / length
    return [
        Keyword(group, sizes[group], word, total / sizes[group])
        for group in CLASSES
        for word, total in sorted(sums[group].items(), key=lambda item: (-item[1], item[0]))[:most]
    ]
