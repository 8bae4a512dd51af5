"""The encoders of `ensemble`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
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

HINDI = ["hi", "hi-Latn"]
INDIAN_LANGUAGES = [*HINDI, "ta", "ta-Latn"]


class Recipe(NamedTuple):
    base: str
    epochs: list[quotas.Quotas]
    languages: list[str]
    rank: int = 16
    layers: int = 10
    learning_rate: float = 4e-4


BASE_ENCODERS = {
    "xlm-roberta": Recipe("FacebookAI/xlm-roberta-base", quotas.INDIAN, INDIAN_LANGUAGES),
    "roberta": Recipe("FacebookAI/roberta-base", quotas.ENGLISH, ["en"]),
}
ENCODERS = BASE_ENCODERS | {
    "xlm-roberta-large": Recipe(
        "FacebookAI/xlm-roberta-large", quotas.HINDI, HINDI, layers=18, learning_rate=3e-4
    )
}


def training_sets(data: Path) -> dict[str, Examples]:
    sets = {name: labelled(data, name, "train") for name in READERS}
    own = {"written": written(templates("train") * 4), "stream": stream_labels(data, "train")}
    for name, examples in own.items():
        spoken = np.array([detect_language(text) for text in examples.texts])
        sets[name] = examples.take(spoken != "en")
        sets[f"{name}_en"] = examples.take(spoken == "en")
        sets[f"{name}_hi"] = examples.take(np.isin(spoken, HINDI))
    return sets | {"romanised": romanised(data)}


def train_encoder(name: str, sets: dict[str, Examples], work: Path) -> None:
    recipe = ENCODERS[name]
    epochs = quotas.sample(sets, recipe.epochs)
    torch.manual_seed(0)
    encoder = Encoder(recipe.base, recipe.rank, recipe.layers)
    fit(encoder, epochs, Schedule(recipe.learning_rate), work / f"{name}.pt")
    statistics = encoder.input_statistics(epochs[-1].at_most(100).texts)
    encoder.save(member_path(work, name), **statistics)
