"""Which posts belong to a campaign."""

from typing import Literal

import regex

from chunav_core.phrases import Phrases, spaced, tag_parts
from chunav_core.settings.filter import FilterSettings
from chunav_core.states import state_of_election_hashtag
from chunav_core.text import HASHTAG, LINK, WORD, normalise, prose, unlinked

DropReason = Literal["off_topic", "hashtags_only", "advert"]

_TAG_OR_HANDLE = regex.compile(r"[#@](\w+)")
_PLURAL_AND_YEAR = regex.compile(r"s?(?:\d{4}|\d{2})?$")
_PHONE = regex.compile(r"(?<!\d)[6-9]\d{4}[ -]?\d{5}(?!\d)")


class PostFilter:
    """Keeps posts about the election, less hashtag-only spam and adverts (CHUNAV, section 3.2)."""

    def __init__(self, settings: FilterSettings) -> None:
        self._hashtags = {_stem(normalise(tag).removeprefix("#")) for tag in settings.hashtags}
        self._state_hashtags = settings.state_hashtags
        self._keywords = Phrases(settings.keywords)
        self._advert_phrases = Phrases(settings.advert_phrases)

    def reason_to_drop(self, text: str) -> DropReason | None:
        text = normalise(text)
        bare = unlinked(text)
        words = spaced(WORD.findall(bare))
        if not self._is_on_topic(bare, words):
            return "off_topic"
        if "#" in bare and not WORD.search(prose(bare)):
            return "hashtags_only"
        if self._is_advert(text, words):
            return "advert"
        return None

    def _is_on_topic(self, text: str, words: str) -> bool:
        if self._keywords.found_in(words):
            return True
        for tag in HASHTAG.findall(text):
            if _stem(tag) in self._hashtags:
                return True
            if self._state_hashtags and state_of_election_hashtag(tag):
                return True
        return bool(self._keywords.found_in(spaced(tag_parts(_TAG_OR_HANDLE.findall(text)))))

    def _is_advert(self, text: str, words: str) -> bool:
        # One phrase is not enough: "MLAs for sale, buy now" is a jibe.
        phrases = len(self._advert_phrases.found_in(words))
        return phrases > 1 or (phrases == 1 and bool(LINK.search(text) or _PHONE.search(text)))


def _stem(hashtag: str) -> str:
    tag = hashtag.casefold().replace("_", "")
    return _PLURAL_AND_YEAR.sub("", tag) or tag
