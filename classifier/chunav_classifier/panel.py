"""A model's members and their vote, on cleaned texts no longer than a window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chunav_classifier.heads import HATE, HEADS, IDENTITY, WIDTH, Floats, probabilities
from chunav_classifier.manifest import Manifest, Stage
from chunav_classifier.members import Member
from chunav_classifier.votes import hard_vote

_SIGN_OF_IDENTITY = 0.45
_NEVER = (-1.0, -1.0)


@dataclass(frozen=True)
class Panel:
    manifest: Manifest
    members: Sequence[Member]
    lender: "Panel | None" = None

    def scores(self, texts: Sequence[str], languages: Sequence[str]) -> Floats:
        """A row of probabilities for each text, through the cascade if there is one."""
        scores = self._cascade(texts, languages, np.empty((len(texts), 0, WIDTH)))
        if self.lender:
            lent = self.lender.scores(texts, languages)
            for head in HEADS:
                if head.name in self.manifest.borrowed:
                    scores[:, head.columns] = lent[:, head.columns]
        return scores

    def _cascade(self, texts: Sequence[str], languages: Sequence[str], heard: Floats) -> Floats:
        """Goes on from the logits `heard` from the first members."""
        asked = heard.shape[1]
        stage = next((stage for stage in self.manifest.stages if stage.members > asked), None)
        joining = slice(asked, stage.members if stage else None)
        logits = np.hstack([heard, self.ask(texts, languages, joining)])
        if stage is None:
            return self.vote(logits, languages)
        scores = probabilities(stage.blend(logits, languages))
        if rows := np.flatnonzero(unsure(scores, languages, stage)).tolist():
            later = [texts[row] for row in rows], [languages[row] for row in rows]
            scores[rows] = self._cascade(*later, logits[rows])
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
        for language in dict.fromkeys(languages)
    }
    logits = np.zeros((len(texts), len(members), WIDTH))
    for group in dict.fromkeys(hearers.values()):
        rows = [row for row, language in enumerate(languages) if hearers[language] == group]
        for n in group:
            logits[rows, n] = members[n].logits([texts[row] for row in rows])
    return logits


def unsure(scores: Floats, languages: Sequence[str], stage: Stage) -> NDArray[np.bool_]:
    low, high = np.reshape([stage.unsure.get(code, _NEVER) for code in languages], (-1, 2)).T
    hate, identity = scores[:, HATE.start], scores[:, IDENTITY.start]
    return ((hate >= low) | (identity >= _SIGN_OF_IDENTITY)) & (hate <= high)
