"""The CHUNAV paper's classical baselines, fitted by scikit-learn on the hashed n-grams."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from chunav_classifier.heads import WIDTH, Floats, Head
from chunav_classifier.members import Tensors, save_member
from chunav_classifier.members.ngrams import Features, Ngrams, length
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import inverse_frequency

_BITS = 18
_UNSEEN = -10.0  # the logit of a class that no example has


def fit_linear(method: str, examples: Examples, path: Path, seed: int) -> None:
    """Naive Bayes, an SVM or logistic regression on TF-IDF. All three are linear in it."""
    features = Features(examples.texts, _BITS)
    idf = inverse_frequency(features, len(examples))
    rarity, used = (idf**2).round(), np.flatnonzero(idf)
    counts = csr_matrix(features.counts()[:, used])
    tf_idf = (
        counts.multiply(idf[used]).multiply(1 / length(features.times(rarity))[:, None]).tocsr()
    )
    weights, bias = np.zeros((len(idf), WIDTH), np.float32), np.zeros(WIDTH, np.float32)
    for head in examples.heads():
        rows = examples.known(head)
        truth = examples.classes(head)[rows]
        if method == "naive-bayes":
            model = MultinomialNB(alpha=0.1).fit(tf_idf[rows], truth)
            slopes, intercepts = model.feature_log_prob_, model.class_log_prior_
        else:
            model = LinearSVC(random_state=seed) if method == "svm" else LogisticRegression(C=4)
            model.set_params(max_iter=2000).fit(tf_idf[rows], truth)
            slopes, intercepts = model.coef_, model.intercept_
            if len(slopes) == 1:
                slopes, intercepts = np.vstack([0 * slopes, slopes]), np.append(0, intercepts)
        slopes = (slopes - slopes.mean(axis=0)).T * idf[used, None]
        weights[used, head.columns] = _spread(slopes, model.classes_, head, 0)
        bias[head.columns] = _spread(intercepts[None], model.classes_, head, _UNSEEN)[0]
    Ngrams.save(path, weights, rarity, bias)


def fit_trees(examples: Examples, path: Path, seed: int) -> None:
    counts = csr_matrix(Features(examples.texts, _BITS).counts())
    tensors: Tensors = {}
    for head in examples.heads():
        rows = examples.known(head)
        model = DecisionTreeClassifier(max_depth=40, min_samples_leaf=3, random_state=seed)
        tree = model.fit(counts[rows], examples.classes(head)[rows]).tree_
        smoothed = np.log(tree.value[:, 0] * tree.n_node_samples[:, None] + 1)
        parts = {
            "left": tree.children_left,
            "right": tree.children_right,
            "bucket": tree.feature,
            "threshold": tree.threshold,
            "logits": _spread(smoothed, model.classes_, head, _UNSEEN),
        }
        tensors |= {f"{head.name}.{name}": np.ascontiguousarray(a) for name, a in parts.items()}
    save_member(path, "tree", tensors, bits=_BITS)


def _spread(by_class: Floats, seen: NDArray[np.intp], head: Head, unseen: float) -> Floats:
    """From a column for each class seen to the head's own columns."""
    if not head.classes:
        return by_class[:, 1:] - by_class[:, :1]
    spread = np.full((len(by_class), len(head.classes)), unseen, np.float32)
    spread[:, seen] = by_class
    return spread
