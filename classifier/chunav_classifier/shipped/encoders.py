"""The encoders of `ensemble`."""

from pathlib import Path
from typing import NamedTuple

import torch

from chunav_classifier.members.encoder import Encoder
from chunav_classifier.shipped.corpus import READERS, labelled
from chunav_classifier.shipped.sample import BROAD, ENGLISH, INDIAN, Quotas, sample
from chunav_classifier.shipped.streams import stream_labels
from chunav_classifier.shipped.written import written
from chunav_classifier.training.loop import Schedule, fit

_INDIAN_LANGUAGES = ["hi", "hi-Latn", "ta", "ta-Latn"]
_XLM_R = "FacebookAI/xlm-roberta-base"
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Recipe(NamedTuple):
    base: str
    rank: int
    layers: int
    learning_rate: float
    epochs: list[Quotas]
    languages: list[str] | None = None


ENCODERS = {
    "xlm-roberta": Recipe(_XLM_R, 16, 10, 4e-4, [BROAD] * 5 + [INDIAN] * 2, _INDIAN_LANGUAGES),
    "roberta": Recipe("FacebookAI/roberta-base", 16, 10, 4e-4, [ENGLISH] * 3, ["en"]),
    "minilm": Recipe(_MINILM, 32, 12, 8e-4, [BROAD] * 8),
}


def train_encoder(recipe: Recipe, data: Path, checkpoint: Path) -> Encoder:
    sets = {name: labelled(data, name, "train") for name in READERS} | {
        "written": written("train", fillings=10),
        "written_en": written("train", fillings=10, language="en"),
        "stream_labels": stream_labels(data, "train"),
    }
    torch.manual_seed(0)
    encoder = Encoder(recipe.base, recipe.rank, recipe.layers)
    fit(encoder, sample(sets, recipe.epochs), Schedule(recipe.learning_rate), checkpoint)
    return encoder
