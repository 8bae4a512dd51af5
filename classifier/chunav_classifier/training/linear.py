"""Fits the n-gram member to soft labels from many sets at once."""

from pathlib import Path

import numpy as np
import torch

from chunav_classifier.heads import HEADS, Floats, probabilities
from chunav_classifier.members.ngrams import Features, Ngrams, length
from chunav_classifier.training.examples import Examples


def inverse_frequency(features: Features, texts: int) -> Floats:
    """Each bucket's IDF, or zero where it occurs only once."""
    frequency = features.transposed_times(np.ones(texts, np.float32))
    return np.log((texts + 1) / (frequency + 1)).clip(0.5, 11) * (frequency > 1)


def fit_ngrams(
    examples: Examples,
    path: Path,
    importance: Floats | float = 1,
    offsets: Floats | None = None,
    bits: int = 18,
    penalty: float = 0.7,
) -> None:
    """Logistic regression whose L2 penalty is lighter on buckets that lean to one class, after
    Wang and Manning's NBSVM. `importance` weighs each label; `offsets` default to the base rates.
    """
    features = Features(examples.texts, bits)
    idf = inverse_frequency(features, len(examples))
    rarity = (idf**2).round()
    shrink = (1 / length(features.times(rarity)))[:, None].astype(np.float32)
    offsets = examples.base_rates() if offsets is None else offsets
    weight, labels = ~np.isnan(examples.labels) * importance, np.nan_to_num(examples.labels)

    expected, known = probabilities(offsets).astype(np.float32), weight > 0
    surplus = features.transposed_times(known * (labels - expected))
    lean = surplus / (features.transposed_times(known * expected * (1 - expected)) + 2)
    reach = idf[:, None] * (0.5 + 1.25 * np.abs(lean))

    free, bias = torch.zeros(reach.shape), torch.zeros(reach.shape[1])
    binary = [head.start for head in HEADS if not head.classes]

    def objective() -> float:
        logits = features.times(free.numpy() * reach) * shrink + bias.numpy() / 10
        p = probabilities(logits + offsets).clip(1e-12, 1 - 1e-12)
        error = (weight * (p - labels)).astype(np.float32)
        slope = features.transposed_times(error * shrink) * reach
        free.grad = torch.from_numpy(slope) + penalty * free
        bias.grad = torch.from_numpy(error.sum(axis=0) / 10)
        likelihood = labels * np.log(p)
        likelihood[:, binary] += (1 - labels[:, binary]) * np.log1p(-p[:, binary])
        return float(penalty / 2 * free.square().sum()) - float((weight * likelihood).sum())

    search = torch.optim.LBFGS(
        [free, bias], max_iter=40, history_size=5, line_search_fn="strong_wolfe"
    )
    search.step(objective)
    Ngrams.save(path, free.numpy() * reach, rarity, bias.numpy() / 10)
