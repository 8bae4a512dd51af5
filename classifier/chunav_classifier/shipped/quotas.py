"""The weighted samples that the encoders learn from, as rows of each set in one epoch."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from chunav_classifier.heads import HATE
from chunav_classifier.training.examples import Examples

Quotas = Mapping[str, int]

# fmt: off
_BROAD = {
    "chunav": 280, "nehate": 300, "fauxhate": 750, "tanglish": 420, "dravidiancodemix": 1100,
    "caste_tamil": 250, "thar": 650, "trac1_hi": 300, "trac1_en": 200, "uli_hi": 250,
    "uli_ta": 220, "uli_en": 100, "counterspeech_hi": 80, "olid": 550, "dynahate": 750,
    "hatexplain": 60,
}
_INDIAN = {
    "chunav": 200, "nehate": 250, "fauxhate": 700, "tanglish": 550, "dravidiancodemix": 2000,
    "caste_tamil": 350, "thar": 1000, "trac1_hi": 500, "uli_hi": 250, "uli_ta": 250,
    "counterspeech_hi": 60, "romanised": 450,
}
_HINDI = {
    "chunav": 400, "nehate": 300, "fauxhate": 900, "thar": 1100, "trac1_hi": 250, "uli_hi": 200,
    "counterspeech_hi": 40, "written_hi": 700, "stream_hi": 200,
}
_ENGLISH = {"olid": 2900, "dynahate": 2400, "hatexplain": 250, "trac1_en": 250, "uli_en": 200}
# fmt: on
INDIAN: list[Quotas] = [
    *[_BROAD] * 5,
    *[_INDIAN] * 8,
    *[_INDIAN | {"written": 2000, "stream": 700}] * 10,
]
HINDI: list[Quotas] = [_HINDI] * 16
ENGLISH: list[Quotas] = [
    *[_ENGLISH] * 7,
    *[_ENGLISH | {"olid": 1700, "dynahate": 1400, "written_en": 1100, "stream_en": 2200}] * 5,
]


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
