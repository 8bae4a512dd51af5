"""The n-gram members, fitted to the labels and to the encoders' answers at once."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import (
    FAKE,
    HATE,
    IDENTITY,
    SEVERITY,
    TARGET,
    WIDTH,
    Floats,
    probabilities,
)
from chunav_classifier.manifest import member_path
from chunav_classifier.panel import ask
from chunav_classifier.shipped.corpus import READERS, Row, labelled
from chunav_classifier.shipped.encoders import BASE_ENCODERS, INDIAN_LANGUAGES
from chunav_classifier.shipped.remembered import Remembered
from chunav_classifier.shipped.streams import stream_labels, unlabelled
from chunav_classifier.shipped.written import framed, templates, written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import fit_ngrams
from chunav_core.language import detect_language


class Student(NamedTuple):
    """`importance` is how much each set's labels count: for hate, for identity hate, and for the
    other heads. It learns the encoders' answers on the sets in `taught`, and hears `languages`."""

    importance: Mapping[str, tuple[float, float, float]]
    taught: Collection[str]
    languages: list[str] | None = None


_STREAMS = ("stream", "stream_labels")
TAUGHT = {*READERS, *_STREAMS} - {"dynahate", "hatexplain"}
# The first generalises to new sources. The others are not misled by those sources' other ideas of
# hate, nor by what an English word means in the other language.
# fmt: off
STUDENTS = {
    "ngrams": Student(dict.fromkeys(READERS, (1, 1, 1)) | {
        "chunav": (2.5, 1, 2.5), "fauxhate": (2, 1, 2), "tanglish": (2, 1, 1), "olid": (1.5, 1, 1),
        "thar": (0.3, 1.5, 0), "caste_tamil": (0.5, 1, 0), "dynahate": (0.1, 0.5, 0),
        "trac1_hi": (0.5, 0, 0), "trac1_en": (0, 0, 0), "uli_en": (0, 0, 0),
        "written": (0.4, 0.8, 0.2), "stream_labels": (1.5, 1, 1),
    }, TAUGHT),
    "ngrams-indian": Student({
        "chunav": (3, 0, 3), "fauxhate": (2, 0, 2), "tanglish": (3, 0, 0),
        "dravidiancodemix": (1, 0, 1), "thar": (0, 1, 0), "caste_tamil": (0, 1, 0),
        "written": (0.06, 0.16, 0.04), "stream_labels": (0.7, 0, 0.7),
        "framed": (0.02, 0.02, 0),
    }, _STREAMS, INDIAN_LANGUAGES),
    "ngrams-english": Student({
        "olid": (1.5, 0.5, 1), "hatexplain": (0.3, 0.5, 0), "dynahate": (0, 0.5, 0),
        "fauxhate": (1, 0, 1), "tanglish": (1, 0, 0), "dravidiancodemix": (0.3, 0, 0.3),
        "thar": (0, 0.5, 0), "written": (0.16, 0.8, 0.2), "stream_labels": (1.5, 1, 1.5),
        "framed": (0.16, 0.4, 0),
    }, TAUGHT, ["en"]),
}
# fmt: on
# How much an encoder's answer counts, by how far it is ahead of n-grams in that language.
_TEACHING = {"en": 1.5, "hi": 1.5, "hi-Latn": 0.7, "ta": 0.5, "ta-Latn": 0.2}
_SHARPNESS = 1.3
_ABOUT_HATE = ("rejects", "reports", "counter", "counter_quote", "negated")
_BITS, _PENALTY = 19, 1.0


class Lessons(NamedTuple):
    """Examples, each row's language and base rates, and the encoders' answers and their weights."""

    examples: Examples
    languages: list[str]
    offsets: Floats
    answers: Floats
    teaching: Floats


def lessons(data: Path, work: Path) -> Lessons:
    """The train splits and the streams, as the encoders in `work` see them."""
    sets = [labelled(data, name, "train") for name in READERS]
    sentences = templates("train")
    # Twins differ in one word, from which n-grams can learn what no single sentence teaches them.
    sentences = sentences * 10 + [row for row in sentences if row["kind"] == "twin"] * 70
    quotes = framed("train", 60_000)
    own = [written(sentences), written(quotes, "framed")]
    examples = Examples.join([*sets, *own, stream_labels(data, "train"), unlabelled(data)])
    languages = list(map(detect_language, examples.texts))
    examples = replace(examples, texts=[windows(clean(text))[0] for text in examples.texts])
    offsets = examples.base_rates()
    ours = np.flatnonzero(np.isin(examples.sources, ["written", "framed"]))
    offsets[ours, HATE.start] += list(map(_margin, sentences + quotes))

    teaching = np.array([[_TEACHING.get(code, 0)] * WIDTH for code in languages], np.float32)
    teaching[~np.isin(examples.sources, list(TAUGHT))] = 0
    encoders = [Remembered(member_path(work, name), work) for name in BASE_ENCODERS]
    heard = [recipe.languages for recipe in BASE_ENCODERS.values()]
    asked = np.where(teaching[:, 0], languages, "").tolist()
    logits = ask(encoders, heard, examples.texts, asked).sum(axis=1)
    answers = probabilities(_SHARPNESS * logits + offsets).astype(np.float32)
    teaching[:, IDENTITY.columns] *= 0.4
    teaching[:, FAKE.columns] *= 0.1
    # Target and severity need hate, and the encoders lead at them only in these two languages.
    sure = answers[:, HATE.columns] ** 2 * np.isin(languages, ["en", "hi"])[:, None]
    for head in (TARGET, SEVERITY):
        teaching[:, head.columns] *= sure
    return Lessons(examples, languages, offsets, answers, teaching)


def _margin(sentence: Row) -> float:
    """A handicap in log-odds, which the sentence's words must overcome.

    Threats and calm hate would otherwise rank high but stay under the flag, and the names in
    them would take the blame. In Hindi, pushing it up costs more than it gains.
    """
    if sentence["kind"] == "twin":
        return -2.5 if sentence["hate"] == "1" else 1
    if sentence["hate"] == "1":
        return -{"en": 1, "hi-Latn": 1, "ta": 1, "ta-Latn": 0.5}.get(sentence["language"], 0)
    if sentence["kind"] in _ABOUT_HATE:
        return 1
    return 2 if sentence["kind"] == "mention" else 0


def fit_student(student: Student, lessons: Lessons, path: Path) -> None:
    examples, weights, offsets = mixed(student, lessons)
    fit_ngrams(examples, path, weights, offsets, _BITS, _PENALTY)


def mixed(student: Student, lessons: Lessons) -> tuple[Examples, Floats, Floats]:
    """The student's rows, labelled with a mean of labels and answers; their weights and offsets."""
    examples, languages, offsets, answers, teaching = lessons
    by_set = np.array([student.importance.get(s, (0, 0, 0)) for s in examples.sources], np.float32)
    labelling = by_set.repeat([1, 1, WIDTH - FAKE.start], axis=1) * ~np.isnan(examples.labels)
    teaching = teaching * np.isin(examples.sources, list(student.taught))[:, None]
    weights = labelling + teaching
    total = labelling * np.nan_to_num(examples.labels) + teaching * answers
    means = total / np.where(weights, weights, np.nan)
    used = weights.any(axis=1) & np.isin(languages, student.languages or list(set(languages)))
    return replace(examples, labels=means).take(used), weights[used], offsets[used]
