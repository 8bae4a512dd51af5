"""Which posts belong to a campaign."""

from collections.abc import Iterable
from typing import Literal

import regex

from chunav_core.settings.filter import FilterSettings
from chunav_core.states import state_of_election_hashtag
from chunav_core.text import HASHTAG, LINK, WORD, normalise, prose

DropReason = Literal["off_topic", "hashtags_only", "advert"]

_TAG_OR_HANDLE = regex.compile(r"[#@](\w+)")
_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{M}]+")  # BJP|4|Uttar|Pradesh
_PLURAL_AND_YEAR = regex.compile(r"s?(?:\d{4}|\d{2})?$")
_PHONE = regex.compile(r"(?<!\d)[6-9]\d{4}[ -]?\d{5}(?!\d)")


class PostFilter:
    """Keeps posts about the election, less hashtag-only spam and adverts (CHUNAV, section 3.2)."""

    def __init__(self, settings: FilterSettings) -> None:
        self._hashtags = {_stem(normalise(tag).removeprefix("#")) for tag in settings.hashtags}
        self._state_hashtags = settings.state_hashtags
        self._keywords = _needles(settings.keywords)
        self._advert_phrases = _needles(settings.advert_phrases)

    def reason_to_drop(self, text: str) -> DropReason | None:
        text = normalise(text)
        unlinked = LINK.sub(" ", text)
        words = _spaced(WORD.findall(unlinked))
        if not self._is_on_topic(unlinked, words):
            return "off_topic"
        if "#" in unlinked and not WORD.search(prose(unlinked)):
            return "hashtags_only"
        if self._is_advert(text, words):
            return "advert"
        return None

    def _is_on_topic(self, text: str, words: str) -> bool:
        if any(keyword in words for keyword in self._keywords):
            return True
        for tag in HASHTAG.findall(text):
            if _stem(tag) in self._hashtags:
                return True
            if self._state_hashtags and state_of_election_hashtag(tag):
                return True
        parts = _spaced(_PART.findall(" ".join(_TAG_OR_HANDLE.findall(text))))
        return any(keyword in parts for keyword in self._keywords)

    def _is_advert(self, text: str, words: str) -> bool:
        # One phrase is not enough: "MLAs for sale, buy now" is a jibe.
        phrases = sum(phrase in words for phrase in self._advert_phrases)
        return phrases > 1 or (phrases == 1 and bool(LINK.search(text) or _PHONE.search(text)))


def _stem(hashtag: str) -> str:
    tag = hashtag.casefold().replace("_", "")
    return _PLURAL_AND_YEAR.sub("", tag) or tag


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words).casefold()} "


def _needles(phrases: Iterable[str]) -> tuple[str, ...]:
    """Each phrase as it would stand in spaced words, left open at the end by a final `*`."""
    spaced = ((_spaced(WORD.findall(normalise(p))), p.endswith("*")) for p in phrases)
    return tuple(dict.fromkeys(needle[:-1] if is_open else needle for needle, is_open in spaced))
