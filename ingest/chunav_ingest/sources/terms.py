"""A campaign's terms, as services that carry the whole world's posts need them."""

from collections.abc import Iterable
from datetime import datetime, timedelta

import regex
from msgspec.structs import replace

from chunav_core.campaign import Campaign
from chunav_core.filter import PostFilter
from chunav_core.language import detect_language
from chunav_core.places import locate
from chunav_core.settings.filter import FilterSettings
from chunav_core.states import INITIALS, STATES

# Bengali, Urdu and Nepali are left out: most of their election posts are the neighbours'.
_INDIAN_LANGUAGES = frozenset({"hi", "ta", "mr", "te", "kn", "ml", "gu", "pa", "or", "as"})
_LANGUAGES_OF_INDIA = _INDIAN_LANGUAGES | {"en", "bn", "ur"}
_INDIA = regex.compile(r"(?<![a-z])(?:[Ii]ndia|INDIA|Bharat)(?:ns?|NS?)?(?![a-z])")


def split_terms(campaign: Campaign) -> tuple[FilterSettings, FilterSettings]:
    """The filter's terms that point to India on their own, and those that do not."""
    worldwide = set(map(_bare, campaign.sources.worldwide))

    def part(is_worldwide: bool) -> FilterSettings:
        whole = campaign.filter
        return replace(
            whole,
            hashtags=tuple(t for t in whole.hashtags if (_bare(t) in worldwide) == is_worldwide),
            keywords=tuple(k for k in whole.keywords if (_bare(k) in worldwide) == is_worldwide),
            state_hashtags=whole.state_hashtags and not is_worldwide,
        )

    return part(False), part(True)


class Relevance:
    """Tells this campaign's posts from other countries' talk of votes and Congress."""

    def __init__(self, campaign: Campaign) -> None:
        self._filter = PostFilter(campaign.filter)
        self._indian_filter = PostFilter(split_terms(campaign)[0])

    def keeps(self, text: str, declared_languages: Iterable[str] = ()) -> bool:
        """Spam and adverts are kept, for the pipeline to count."""
        if self._filter.reason_to_drop(text) == "off_topic":
            return False
        declared = set(map(_base, declared_languages))
        if declared & _INDIAN_LANGUAGES or _INDIA.search(text):
            return True
        # "Modi" is a common word in Italian and German.
        if declared and not declared & _LANGUAGES_OF_INDIA:
            return False
        return (
            self._indian_filter.reason_to_drop(text) != "off_topic"
            or _base(detect_language(text)) in _INDIAN_LANGUAGES
            or locate(text) is not None
        )


def hashtag_spellings(tags: Iterable[str], now: datetime) -> list[str]:
    """Services match hashtags exactly, so each is spelt singular and plural, and with the year."""
    # Talk of a spring election begins in the autumn before.
    years = ["", *sorted({str(now.year), str((now + timedelta(days=120)).year)})]
    spellings = []
    for tag in (tag.removeprefix("#") for tag in tags):
        spellings.append(tag)
        if tag.isascii() and not tag[-1].isdigit():
            stem = tag.removesuffix("s")
            spellings += [f"{stem}{plural}{year}" for plural in ("s", "") for year in years]
    return list(dict.fromkeys(spellings))


def state_names() -> list[str]:
    """As hashtags spell them: "TamilNadu", "TN"."""
    names = (name.title().replace(" ", "") for name in STATES.values())
    # "UK" is Britain's, nearly always.
    return [*names, *(i.upper() for i in INITIALS if i.isascii() and i != "uk")]


def _bare(term: str) -> str:
    return term.strip("#*").casefold()


def _base(language: str) -> str:
    return language.partition("-")[0].lower()
