"""The weighted samples that the encoders learn from, as rows of each set in one epoch."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from chunav_classifier.heads import HATE
from chunav_classifier.training.examples import Examples

Quotas = Mapping[str, int]

# fmt: off
BROAD: Quotas = {
    "chunav": 280, "nehate": 300, "fauxhate": 750, "tanglish": 420, "dravidiancodemix": 1100,
    "caste_tamil": 250, "thar": 650, "trac1_hi": 300, "trac1_en": 200, "uli_hi": 250,
    "uli_ta": 220, "uli_en": 100, "counterspeech_hi": 80, "olid": 550, "dynahate": 750,
    "hatexplain": 60,
}
INDIAN: Quotas = {
    "chunav": 380, "nehate": 380, "fauxhate": 950, "tanglish": 600, "dravidiancodemix": 1400,
    "caste_tamil": 300, "thar": 900, "trac1_hi": 300, "uli_hi": 250, "uli_ta": 200,
    "counterspeech_hi": 80, "olid": 100, "dynahate": 150, "written": 650, "stream_labels": 80,
}
ENGLISH: Quotas = {
    "olid": 2500, "dynahate": 2000, "hatexplain": 250, "trac1_en": 300, "uli_en": 200,
    "written_en": 350, "stream_labels": 250,
}
# fmt: on


def sample(sets: Mapping[str, Examples], epochs: Sequence[Quotas]) -> list[Examples]:
    """Each epoch takes up every set where the one before left off."""
    used, samples = Counter[str](), []
    for quotas in epochs:
        drawn = [_draw(sets[name], used[name], rows) for name, rows in quotas.items()]
        samples.append(Examples.join(drawn).cleaned())
        used.update(quotas)
    return samples


def _draw(examples: Examples, start: int, rows: int) -> Examples:
    """Rows of an endless, fixed shuffle of a set, with two clean rows at most to a hateful one."""
    order = np.random.default_rng(0).permutation(len(examples))
    clean = examples.classes(HATE)[order] == 0
    if not clean.all():
        order = order[~clean | (clean.cumsum() <= 2 * (~clean).sum())]
        order = np.random.default_rng(1).permutation(order)
    return examples.take(order.take(range(start, start + rows), mode="wrap"))
