"""Splits that keep the classes in proportion and every copy of a text on one side."""

import numpy as np
from numpy.typing import NDArray

from chunav_classifier.training.examples import Examples


def assign_folds(examples: Examples, folds: int, seed: int) -> NDArray[np.intp]:
    """Each row's fold. Texts are copies if they are equal once cleaned."""
    texts = np.array(examples.cleaned().texts, object)
    _, first, group = np.unique(texts, return_index=True, return_inverse=True)
    shuffle = np.random.default_rng(seed).permutation(len(first))
    classes = [examples.classes(head)[first] for head in reversed(examples.heads())]
    fold = np.empty(len(first), np.intp)
    fold[np.lexsort([shuffle, *classes])] = np.arange(len(first)) % folds
    return fold[group]
