"""Calls to violence and watch phrases, in a single post."""

from typing import NamedTuple

import regex

from chunav_core.memo import Memo
from chunav_core.settings.alerts import AlertSettings, Kind
from chunav_core.spelling import fold
from chunav_core.text import HASHTAG, LINK, WORD, normalise

_LONG_A = regex.compile("aa+")  # romanised Hindi has both "maro" and "maaro"


class Match(NamedTuple):
    kind: Kind
    phrase: str


class Watch:
    """Matches words, not meaning: a report that quotes a slogan matches as the slogan does."""

    def __init__(self, settings: AlertSettings) -> None:
        self._folded = Memo(lambda word: _LONG_A.sub("a", fold(word)), size=100_000)
        self._needles: list[tuple[str, str, Match]] = []
        matches = [Match("violence", phrase) for phrase in settings.violence_phrases]
        for match in matches + [Match("watch", phrase) for phrase in settings.watch_phrases]:
            words = self._words(normalise(match.phrase))
            end = "" if match.phrase.endswith("*") else " "
            self._needles.append((f" {' '.join(words)}{end}", f" {''.join(words)}{end}", match))

    def find(self, text: str) -> Match | None:
        """The first phrase that the text has, calls to violence before watch phrases."""
        text = LINK.sub(" ", normalise(text))
        words = f" {' '.join(self._words(text))} "
        tags = f" {' '.join(map(self._folded.__getitem__, HASHTAG.findall(text)))} "
        for spaced, joined, match in self._needles:
            if spaced in words or joined in tags:
                return match
        return None

    def _words(self, text: str) -> list[str]:
        return [*map(self._folded.__getitem__, WORD.findall(text))]
