"""Why a text got its hate score."""

from typing import Protocol, runtime_checkable

import msgspec
import numpy as np

from chunav_classifier.cleaning import clean
from chunav_classifier.heads import HATE
from chunav_classifier.panel import Panel


class WordWeight(msgspec.Struct, frozen=True):
    word: str
    weight: float


class MemberVote(msgspec.Struct, frozen=True):
    member: str
    hate: bool
    hate_score: float


class Explanation(msgspec.Struct, frozen=True):
    """`words` are spelled as in the post, heaviest first. A weight is how far the log-odds of hate
    fall without the word, so a negative one speaks against hate. A model that is one attention
    network gives each word's share of its attention instead."""

    words: list[WordWeight]
    votes: list[MemberVote]


@runtime_checkable
class Attentive(Protocol):
    def attention(self, text: str) -> dict[str, float]:
        """The share of attention on each space-separated word of a cleaned text."""


def explain(panel: Panel, text: str, window: str, language: str) -> Explanation:
    """Explain the cleaned window that decided the verdict on a text."""
    match panel.members:
        case [Attentive() as member]:
            weights = member.attention(window)
        case _:
            weights = _falls(panel, window, language)
    spelling = {word: token for token in reversed(text.split()) for word in clean(token).split()}
    words = [
        WordWeight(spelling.get(word, word), round(weights[word], 4))
        for word in sorted(weights, key=weights.__getitem__, reverse=True)
    ]
    alone = panel.member_scores(panel.ask([window], [language]), [language])[0, :, HATE.start]
    votes = [
        MemberVote(seat.name, score >= 0.5, score)
        for seat, score in zip(panel.manifest.seats, alone.round(6).tolist(), strict=True)
        if not seat.languages or language in seat.languages
    ]
    return Explanation(words, votes)


def _falls(panel: Panel, window: str, language: str) -> dict[str, float]:
    tokens = window.split()
    words = list(dict.fromkeys(tokens))
    texts = [window, *(" ".join(token for token in tokens if token != word) for word in words)]
    languages = [language] * len(texts)
    logits = panel.ask(texts, languages)
    if panel.manifest.blend:
        odds = panel.manifest.blend(logits, languages)[:, HATE.start]
    else:  # a hard vote moves only in steps, so its members' mean stands in
        odds = np.mean(logits[..., HATE.start], axis=1)
    return dict(zip(words, (odds[0] - odds[1:]).tolist(), strict=True))
