"""How well scores match labels."""

import msgspec
import numpy as np
from sklearn import metrics

from chunav_classifier.heads import HEADS, Floats, Head, decide
from chunav_classifier.training.examples import Examples


class Result(msgspec.Struct, frozen=True):
    """One head's figures. Precision, recall, F1 and MAE are means over the classes in the labels;
    `confusion` counts the answers given to each of those classes."""

    head: str
    rows: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    weighted_f1: float
    mae: float
    auc: float | None
    confusion: dict[str, dict[str, int]]


def measure(examples: Examples, scores: Floats) -> list[Result]:
    """A result for each head that has labels."""
    return [measure_head(examples, scores, head) for head in HEADS if examples.known(head).any()]


def measure_head(examples: Examples, scores: Floats, head: Head) -> Result:
    rows = examples.known(head)
    truth, answers = examples.classes(head)[rows], decide(scores[rows], head)
    present, names = np.unique(truth), head.classes or ("no", "yes")
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        truth, answers, labels=present, zero_division=0
    )
    ranked = not head.classes and len(present) == 2
    return Result(
        head=head.name,
        rows=len(truth),
        accuracy=float(np.mean(truth == answers)),
        precision=float(precision.mean()),
        recall=float(recall.mean()),
        f1=float(f1.mean()),
        weighted_f1=float(np.average(f1, weights=support)),
        mae=float(np.mean([np.abs(answers[truth == n] - n).mean() for n in present])),
        auc=float(metrics.roc_auc_score(truth, scores[rows, head.start])) if ranked else None,
        confusion={
            names[n]: {name: int(sum(answers[truth == n] == m)) for m, name in enumerate(names)}
            for n in present
        },
    )
