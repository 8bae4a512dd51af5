"""How the members' logits, shaped (texts, members, columns), become one answer."""

from collections.abc import Sequence

import msgspec
import numpy as np

from chunav_classifier.heads import HEADS, Floats, decide

ANY_LANGUAGE = "*"


class Blend(msgspec.Struct, frozen=True):
    """The soft vote: a weighted sum of logits plus a bias, both calibrated for each language."""

    weights: dict[str, list[list[float]]]
    biases: dict[str, list[float]]

    def __call__(self, logits: Floats, languages: Sequence[str]) -> Floats:
        position = {language: n for n, language in enumerate(self.weights)}
        rows = [position.get(language, position[ANY_LANGUAGE]) for language in languages]
        weights = np.array(list(self.weights.values()))[rows]
        biases = np.array([self.biases[language] for language in position])[rows]
        return (logits * weights).sum(axis=1) + biases


def hard_vote(scores: Floats, f1: Floats) -> Floats:
    """Each class's share of the members' votes; `f1` is their validation F1, (members, heads).

    A vote counts as one plus the member's normalised F1. Those extras add up to one, so the
    majority always wins, and a tie goes to the side with the greater normalised F1 (the CHUNAV
    paper's figures 11 and 12).
    """
    shares = np.zeros_like(scores[:, 0])
    for head, merit in zip(HEADS, np.transpose(f1) + 1e-9, strict=True):
        weights = (1 + merit / merit.sum()) / (len(merit) + 1)
        classes = np.arange(len(head.classes)) if head.classes else [1]
        votes = decide(scores, head)[..., None] == classes
        shares[:, head.columns] = (votes * weights[:, None]).sum(axis=1)
    return shares
