"""The n-gram member: fitted to the labels alone, or also to a teacher's answers."""

from pathlib import Path

import numpy as np

from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import FAKE, HATE, SEVERITY, TARGET, WIDTH, Floats
from chunav_classifier.panel import Panel
from chunav_classifier.shipped.corpus import READERS, labelled
from chunav_classifier.shipped.streams import STREAMS, stream, stream_labels
from chunav_classifier.shipped.written import written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import fit_ngrams
from chunav_core.language import COVERED, detect_language

_BITS, _PENALTY = 20, 1.0
# How much each set's hate labels count, and its others. The rest count one.
# fmt: off
_IMPORTANCE = {
    "chunav": (2.5, 2.5), "fauxhate": (2, 2), "tanglish": (2, 2), "olid": (1.5, 1.5),
    "thar": (0.3, 1.5), "caste_tamil": (0.5, 1), "dynahate": (0.1, 0.5), "trac1_hi": (0.5, 0.5),
    "trac1_en": (0.15, 0.15), "uli_en": (0.3, 0.3), "stream_labels": (2, 2),
}
# fmt: on
_TAUGHT_SETS = ("chunav", "olid")
_TAUGHT_POSTS = 9000  # of each stream


def fit_student(data: Path, path: Path, teacher: Panel | None = None) -> None:
    sets = [labelled(data, name, "train") for name in READERS]
    own = [written("train", fillings=8), stream_labels(data, "train")]
    examples = Examples.join(sets + own).cleaned()
    pairs = np.array([_IMPORTANCE.get(name, (1, 1)) for name in examples.sources])
    importance, offsets = pairs.repeat([1, WIDTH - 1], axis=1), examples.base_rates()
    if teacher:
        taught, their_importance, their_offsets = _lessons(data, teacher)
        examples = Examples.join([examples, taught])
        importance = np.vstack([importance, their_importance])
        offsets = np.vstack([offsets, their_offsets])
    fit_ngrams(examples, path, importance, offsets, _BITS, _PENALTY)


def _lessons(data: Path, teacher: Panel) -> tuple[Examples, Floats, Floats]:
    """Texts with the teacher's scores as labels, their importance, and their offsets."""
    raw = [text for name in _TAUGHT_SETS for text in labelled(data, name, "train").texts]
    for name in STREAMS:
        distinct = {clean(text): text for text in stream(data, name).values()}
        raw += list(distinct.values())[:_TAUGHT_POSTS]
    spoken = {windows(clean(text))[0]: detect_language(text) for text in raw}
    for unseen in stream_labels(data, "dev").cleaned().texts:
        spoken.pop(unseen, None)
    texts = [text for text, language in spoken.items() if language in COVERED]
    languages = [spoken[text] for text in texts]
    scores = teacher.scores(texts, languages).astype(np.float32)
    importance = np.ones_like(scores)
    importance[:, FAKE.columns] = 0.1
    for head in (TARGET, SEVERITY):  # these mean something only where there is hate
        importance[:, head.columns] = scores[:, HATE.columns] ** 2
    # The student is calibrated later, so it need not learn the teacher's cut for each language.
    assert teacher.manifest.blend
    cuts = teacher.manifest.blend(np.zeros((len(texts), len(teacher.members), WIDTH)), languages)
    return Examples(texts, scores, np.full(len(texts), "teacher")), importance, cuts
