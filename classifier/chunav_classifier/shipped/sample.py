"""The weighted sample that the encoders learn from, which favours Indian and election text."""

import numpy as np

from chunav_classifier.heads import HATE
from chunav_classifier.training.examples import Examples

ROWS_PER_EPOCH = {
    "chunav": 280,
    "nehate": 300,
    "fauxhate": 750,
    "tanglish": 420,
    "dravidiancodemix": 1100,
    "caste_tamil": 250,
    "thar": 650,
    "trac1_hi": 300,
    "trac1_en": 200,
    "uli_hi": 250,
    "uli_ta": 220,
    "uli_en": 100,
    "counterspeech_hi": 80,
    "olid": 550,
    "dynahate": 750,
    "hatexplain": 60,
}


def draw(examples: Examples, rows: int, epoch: int) -> Examples:
    """The next rows of an endless, fixed shuffle of a set, whose clean rows are thinned."""
    order = np.random.default_rng(0).permutation(len(examples))
    clean = examples.classes(HATE)[order] == 0
    if not clean.all():
        order = order[~clean | (clean.cumsum() <= 2 * (~clean).sum())]
        order = np.random.default_rng(1).permutation(order)
    return examples.take(order.take(range(epoch * rows, (epoch + 1) * rows), mode="wrap"))
