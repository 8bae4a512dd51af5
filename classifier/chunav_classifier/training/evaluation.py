"""A model's results on labelled texts."""

import numpy as np

from chunav_classifier.classifier import Classifier
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.metrics import Result, measure
from chunav_classifier.training.progress import steps
from chunav_core.language import detect_language

_BATCH = 256


def by_language(classifier: Classifier, examples: Examples) -> tuple[dict[str, list[Result]], int]:
    """Results for "all" and for each language that the model covers, and the rows they count."""
    texts = examples.texts
    starts = steps(range(0, len(texts), _BATCH), "judging")
    scores = np.concatenate([classifier.scores(texts[n : n + _BATCH]) for n in starts])
    spoken, covered = (
        np.array(list(map(detect_language, texts))),
        classifier.panel.manifest.languages,
    )
    groups = {"all": np.isin(spoken, covered)} | {code: spoken == code for code in covered}
    results = {name: measure(examples.take(rows), scores[rows]) for name, rows in groups.items()}
    return results, int(groups["all"].sum())
