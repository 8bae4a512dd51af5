"""Calls to violence and watch phrases, in a single post."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from chunav_core.memo import Memo
from chunav_core.phrases import Phrases, spaced, tag_parts
from chunav_core.settings.alerts import AlertSettings, Kind
from chunav_core.spelling import fold
from chunav_core.text import HASHTAG, WORD, normalise, unlinked

_LONG_A = regex.compile("aa+")  # romanised Hindi has both "maro" and "maaro"


class Match(NamedTuple):
    kind: Kind
    phrase: str


class Watch:
    """Matches words, not meaning: a report that quotes a slogan matches as the slogan does."""

    def __init__(self, settings: AlertSettings) -> None:
        self._folded = Memo(lambda word: _LONG_A.sub("a", fold(word)), size=100_000)
        self._kinds: dict[str, Kind] = dict.fromkeys(settings.watch_phrases, "watch")
        self._kinds |= dict.fromkeys(settings.violence_phrases, "violence")
        phrases = (*settings.violence_phrases, *settings.watch_phrases)
        self._in_words = Phrases(phrases, self._spaced)
        self._as_tags = Phrases(phrases, lambda words: self._spaced(["".join(words)]))

    def find(self, text: str) -> Match | None:
        """A phrase that the text has, calls to violence before watch phrases."""
        text = unlinked(normalise(text))
        found = self._in_words.found_in(self._spaced(WORD.findall(text)))
        if tags := HASHTAG.findall(text):
            found += self._in_words.found_in(self._spaced(tag_parts(tags)))
            found += self._as_tags.found_in(self._spaced(tags))
        matches = (Match(self._kinds[phrase], phrase) for phrase in found)
        return min(matches, key=lambda match: match.kind != "violence", default=None)

    def _spaced(self, words: Iterable[str]) -> str:
        return spaced(filter(None, map(self._folded.__getitem__, words)))
