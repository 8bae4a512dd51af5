"""The `reader` member, which learns from the same lessons as the n-grams."""

from pathlib import Path

import numpy as np
import torch

from chunav_classifier.manifest import member_path
from chunav_classifier.shipped.students import TAUGHT, Lessons, Student, mixed
from chunav_classifier.shipped.written import framed, templates, written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.loop import Schedule, fit
from chunav_classifier.training.reader import ReaderNetwork

READER = "reader"
# How often an epoch draws each row of a set. DynaHate would teach it that naming a group is hate.
# fmt: off
_DRAWS = dict.fromkeys(TAUGHT, 0.7) | {
    "chunav": 1.4, "fauxhate": 1, "stream_labels": 1.4, "hatexplain": 0.7, "nehate": 0,
    "dravidiancodemix": 0.35, "trac1_hi": 0.35, "trac1_en": 0.2, "uli_en": 0.2,
}
# fmt: on
_EPOCHS, _FILLINGS, _FRAMED = 2, 10, 20_000
_SCHEDULE = Schedule(4e-3, batch_size=96, max_tokens=60)


def train_reader(lessons: Lessons, work: Path) -> None:
    posts, _, _ = mixed(Student(dict.fromkeys(_DRAWS, (1, 1, 1)), TAUGHT), lessons)
    draws = np.array([_DRAWS[source] for source in posts.sources])
    sentences = templates("train")
    sentences += [row for row in sentences if row["kind"] == "twin"] * 3
    own = written(sentences * _FILLINGS * _EPOCHS + framed("train", _FRAMED * _EPOCHS)).cleaned()
    random = np.random.default_rng(0)
    epochs = []
    for own_rows in np.array_split(random.permutation(len(own)), _EPOCHS):
        times = (draws + random.random(len(posts))).astype(int)
        drawn = posts.take(np.arange(len(posts)).repeat(times))
        epochs.append(Examples.join([drawn, own.take(own_rows)]))
    torch.manual_seed(0)
    network = ReaderNetwork(posts.texts + own.texts)
    fit(network, epochs, _SCHEDULE, work / f"{READER}.pt")
    network.save(member_path(work, READER))
