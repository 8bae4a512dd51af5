"""The two n-gram members, fitted to the labels and, given a teacher, to its answers too."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import FAKE, HATE, IDENTITY, SEVERITY, TARGET, WIDTH, Floats
from chunav_classifier.panel import Panel
from chunav_classifier.shipped.corpus import READERS, labelled
from chunav_classifier.shipped.streams import STREAMS, stream, stream_labels
from chunav_classifier.shipped.written import written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import fit_ngrams
from chunav_core.language import COVERED, detect_language

# How much each set's labels count: for hate, for identity hate, and for the other heads. The broad
# member generalises to new sources; the focused one is not misled by their other ideas of hate.
Importance = Mapping[str, tuple[float, float, float]]
# fmt: off
STUDENTS: dict[str, Importance] = {
    "ngrams": dict.fromkeys(READERS, (1, 1, 1)) | {
        "chunav": (2.5, 1, 2.5), "fauxhate": (2, 1, 2), "tanglish": (2, 1, 1), "olid": (1.5, 1, 1),
        "thar": (0.3, 1.5, 0), "caste_tamil": (0.5, 1, 0), "dynahate": (0.1, 0.7, 0),
        "trac1_hi": (0.5, 0, 0), "trac1_en": (0.15, 0, 0), "uli_en": (0.3, 0, 0),
        "written": (1, 1.5, 1), "stream_labels": (2, 1, 1), "teacher": (1, 0.5, 1),
    },
    "ngrams-focused": {
        "chunav": (2, 0, 2), "fauxhate": (1.5, 0, 1.5), "tanglish": (3, 0, 0), "olid": (1, 0, 0),
        "dravidiancodemix": (0.7, 0, 1), "thar": (0, 1, 0), "caste_tamil": (0, 1, 0),
        "written": (0.7, 1, 0.3), "stream_labels": (1.5, 0, 1), "teacher": (1, 0.2, 0.5),
    },
}
# fmt: on
_BITS, _PENALTY = 19, 0.8
_TAUGHT_POSTS = 2500  # of each stream


class Lessons(NamedTuple):
    """Examples, with the weight and the offset of each label."""

    examples: Examples
    weights: Floats
    offsets: Floats


def fit_student(importance: Importance, lessons: list[Lessons], path: Path) -> None:
    examples = Examples.join([part.examples for part in lessons])
    weights = np.vstack([part.weights for part in lessons])
    offsets = np.vstack([part.offsets for part in lessons])
    by_set = np.array([importance.get(name, (0, 0, 0)) for name in examples.sources], np.float32)
    weights *= by_set.repeat([1, 1, WIDTH - IDENTITY.columns.stop], axis=1)
    used = weights.any(axis=1)
    fit_ngrams(examples.take(used), path, weights[used], offsets[used], _BITS, _PENALTY)


def from_labels(data: Path) -> Lessons:
    sets = [labelled(data, name, "train") for name in READERS]
    own = [written("train", fillings=8), stream_labels(data, "train")]
    examples = Examples.join(sets + own).cleaned()
    return Lessons(examples, np.ones_like(examples.labels), examples.base_rates())


def from_teacher(data: Path, teacher: Panel) -> Lessons:
    """Posts of the streams, with the teacher's scores as labels."""
    raw = []
    for name in STREAMS:
        distinct = {clean(text): text for text in stream(data, name).values()}
        raw += list(distinct.values())[:_TAUGHT_POSTS]
    spoken = {windows(clean(text))[0]: detect_language(text) for text in raw}
    for unseen in stream_labels(data, "dev").cleaned().texts:
        spoken.pop(unseen, None)
    texts = [text for text, language in spoken.items() if language in COVERED]
    languages = [spoken[text] for text in texts]
    scores = teacher.scores(texts, languages).astype(np.float32)
    weights = np.ones_like(scores)
    weights[:, FAKE.columns] = 0.1
    for head in (TARGET, SEVERITY):  # these mean something only where there is hate
        weights[:, head.columns] = scores[:, HATE.columns] ** 2
    # A student is calibrated later, so it need not learn the teacher's cut for each language.
    assert teacher.manifest.blend
    cuts = teacher.manifest.blend(np.zeros((len(texts), len(teacher.members), WIDTH)), languages)
    return Lessons(Examples(texts, scores, np.full(len(texts), "teacher")), weights, cuts)
