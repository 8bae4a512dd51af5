"""The encoders of `ensemble`."""

from pathlib import Path
from typing import NamedTuple

import torch

from chunav_classifier.manifest import member_path
from chunav_classifier.members.encoder import Encoder
from chunav_classifier.shipped import quotas
from chunav_classifier.shipped.corpus import READERS, labelled, romanised
from chunav_classifier.shipped.streams import stream_labels
from chunav_classifier.shipped.written import templates, written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.loop import Schedule, fit
from chunav_core.language import detect_language

INDIAN_LANGUAGES = ["hi", "hi-Latn", "ta", "ta-Latn"]


class Recipe(NamedTuple):
    base: str
    epochs: list[quotas.Quotas]
    languages: list[str]
    rank: int = 16
    layers: int = 10
    learning_rate: float = 4e-4


ENCODERS = {
    "xlm-roberta": Recipe("FacebookAI/xlm-roberta-base", quotas.INDIAN, INDIAN_LANGUAGES),
    "roberta": Recipe("FacebookAI/roberta-base", quotas.ENGLISH, ["en"]),
}


def training_sets(data: Path) -> dict[str, Examples]:
    sets = {name: labelled(data, name, "train") for name in READERS}
    own = {"written": written(templates("train") * 4), "stream": stream_labels(data, "train")}
    for name, examples in own.items():
        english = [detect_language(text) == "en" for text in examples.texts]
        sets[f"{name}_en"] = examples.take(english)
        sets[name] = examples.take([not is_english for is_english in english])
    return sets | {"romanised": romanised(data)}


def train_encoder(name: str, sets: dict[str, Examples], work: Path) -> None:
    recipe = ENCODERS[name]
    epochs = quotas.sample(sets, recipe.epochs)
    torch.manual_seed(0)
    encoder = Encoder(recipe.base, recipe.rank, recipe.layers)
    fit(encoder, epochs, Schedule(recipe.learning_rate), work / f"{name}.pt")
    statistics = encoder.input_statistics(epochs[-1].at_most(100).texts)
    encoder.save(member_path(work, name), **statistics)
