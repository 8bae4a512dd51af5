"""A model's members and their vote, on cleaned texts no longer than a window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chunav_classifier.heads import HATE, HEADS, IDENTITY, WIDTH, Floats, probabilities
from chunav_classifier.manifest import Cascade, Manifest
from chunav_classifier.members import Member
from chunav_classifier.votes import hard_vote

_SIGN_OF_IDENTITY = 0.4


@dataclass(frozen=True)
class Panel:
    manifest: Manifest
    members: Sequence[Member]
    lender: "Panel | None" = None

    def scores(self, texts: Sequence[str], languages: Sequence[str]) -> Floats:
        """A row of probabilities for each text, through the cascade if there is one."""
        cascade = self.manifest.cascade
        if cascade is None:
            scores = self.vote(self.ask(texts, languages), languages)
        else:
            early = self.ask(texts, languages, slice(cascade.members))
            scores = probabilities(cascade.blend(early, languages))
            if rows := np.flatnonzero(uncertain(scores, languages, cascade)).tolist():
                spoken = [languages[row] for row in rows]
                late = self.ask([texts[row] for row in rows], spoken, slice(cascade.members, None))
                scores[rows] = self.vote(np.concatenate([early[rows], late], axis=1), spoken)
        if self.lender:
            lent = self.lender.scores(texts, languages)
            for head in HEADS:
                if head.name in self.manifest.borrowed:
                    scores[:, head.columns] = lent[:, head.columns]
        return scores

    def ask(
        self, texts: Sequence[str], languages: Sequence[str], which: slice = slice(None)
    ) -> Floats:
        known = [seat.languages for seat in self.manifest.seats]
        return ask(self.members[which], known[which], texts, languages)

    def vote(self, logits: Floats, languages: Sequence[str]) -> Floats:
        if self.manifest.blend:
            return probabilities(self.manifest.blend(logits, languages))
        f1 = np.array([seat.f1 for seat in self.manifest.seats])
        return hard_vote(self.member_scores(logits, languages), f1)

    def member_scores(self, logits: Floats, languages: Sequence[str]) -> Floats:
        """What each member would answer alone, shaped like the logits."""
        seats = enumerate(self.manifest.seats)
        return probabilities(np.stack([s.alone(logits[:, [n]], languages) for n, s in seats], 1))


def ask(
    members: Sequence[Member],
    known: Sequence[Sequence[str] | None],
    texts: Sequence[str],
    languages: Sequence[str],
) -> Floats:
    """Logits shaped (texts, members, columns): zeros outside the languages known to a member.

    Members that hear the same texts are asked in turn, so that they can share work.
    """
    hearers = {
        language: tuple(n for n, own in enumerate(known) if not own or language in own)
        for language in set(languages)
    }
    logits = np.zeros((len(texts), len(members), WIDTH))
    for group in set(hearers.values()):
        rows = [row for row, language in enumerate(languages) if hearers[language] == group]
        for n in group:
            logits[rows, n] = members[n].logits([texts[row] for row in rows])
    return logits


def uncertain(scores: Floats, languages: Sequence[str], cascade: Cascade) -> NDArray[np.bool_]:
    low = np.array([cascade.low.get(language, np.inf) for language in languages])
    hate, identity = scores[:, HATE.start], scores[:, IDENTITY.start]
    return (
        np.isfinite(low)
        & ((hate >= low) | (identity >= _SIGN_OF_IDENTITY))
        & (hate <= cascade.high)
    )
