"""`[filter]`: which posts to keep."""

from chunav_core.settings import Section
from chunav_core.text import WORD


class FilterSettings(Section, frozen=True):
    hashtags: tuple[str, ...]
    state_hashtags: bool
    keywords: tuple[str, ...]
    actor_names: bool  # `load_campaign` adds them to `keywords`
    advert_phrases: tuple[str, ...]

    def __post_init__(self) -> None:
        for tag in self.hashtags:
            if not WORD.fullmatch(tag.removeprefix("#")):
                raise ValueError(f"{tag!r} in `hashtags` is not one hashtag")
        for key in ("keywords", "advert_phrases"):
            for phrase in getattr(self, key):
                if not WORD.search(phrase):
                    raise ValueError(f"{phrase!r} in `{key}` has no word in it")
