"""A model's members and their vote, on cleaned texts no longer than a window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chunav_classifier.heads import HATE, HEADS, IDENTITY, Floats, probabilities
from chunav_classifier.manifest import Cascade, Manifest
from chunav_classifier.members import Member
from chunav_classifier.votes import hard_vote


@dataclass(frozen=True)
class Panel:
    manifest: Manifest
    members: Sequence[Member]
    lender: "Panel | None" = None

    def scores(self, texts: Sequence[str], languages: Sequence[str]) -> Floats:
        """A row of probabilities for each text, through the cascade if there is one."""
        cascade = self.manifest.cascade
        if cascade is None:
            scores = self.vote(ask(self.members, texts), languages)
        else:
            early = ask(self.members[: cascade.members], texts)
            scores = probabilities(cascade.blend(early, languages))
            covered = np.isin(languages, self.manifest.languages)
            if len(rows := np.flatnonzero(uncertain(scores, cascade) & covered)):
                late = ask(self.members[cascade.members :], [texts[row] for row in rows])
                logits = np.concatenate([early[rows], late], axis=1)
                scores[rows] = self.vote(logits, [languages[row] for row in rows])
        if self.lender:
            lent = self.lender.scores(texts, languages)
            for head in HEADS:
                if head.name in self.manifest.borrowed:
                    scores[:, head.columns] = lent[:, head.columns]
        return scores

    def vote(self, logits: Floats, languages: Sequence[str]) -> Floats:
        if self.manifest.blend:
            return probabilities(self.manifest.blend(logits, languages))
        f1 = np.array([seat.f1 for seat in self.manifest.seats])
        return hard_vote(self.member_scores(logits, languages), f1)

    def member_scores(self, logits: Floats, languages: Sequence[str]) -> Floats:
        """What each member would answer alone, shaped like the logits."""
        seats = enumerate(self.manifest.seats)
        return probabilities(np.stack([s.alone(logits[:, [n]], languages) for n, s in seats], 1))


def ask(members: Sequence[Member], texts: Sequence[str]) -> Floats:
    """The members' logits, shaped (texts, members, columns)."""
    return np.stack([member.logits(texts) for member in members], axis=1)


def uncertain(scores: Floats, cascade: Cascade) -> NDArray[np.bool_]:
    hate, identity = scores[:, HATE.start], scores[:, IDENTITY.start]
    return (np.maximum(hate, identity) >= cascade.low) & (hate <= cascade.high)
