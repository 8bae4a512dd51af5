"""`[sources]`: where live posts come from."""

from collections.abc import Iterable
from typing import Annotated, Literal

import regex
from msgspec import Meta

from chunav_core.settings import Section

WebAddress = Annotated[str, Meta(pattern=r"^https?://[^\s/@?#]+(/[^\s?#]*)?$")]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]


def _check(key: str, values: Iterable[str], pattern: str, meaning: str) -> None:
    for value in values:
        if not regex.fullmatch(pattern, value):
            raise ValueError(f"{value!r} in `{key}` is not {meaning}")


class BlueskySettings(Section, frozen=True):
    enabled: bool
    url: Annotated[str, Meta(pattern=r"^wss?://[^\s/@?#]+/[^\s?#]+$")]


class MastodonSettings(Section, frozen=True):
    enabled: bool
    url: WebAddress
    hashtags: tuple[str, ...]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        _check("hashtags", self.hashtags, r"#?\w+", "one hashtag")


class XSettings(Section, frozen=True):
    enabled: bool
    url: WebAddress
    monthly_reads: Annotated[int, Meta(ge=0)]
    rules: tuple[Annotated[str, Meta(min_length=1, max_length=512)], ...]
    rule_tag: Annotated[str, Meta(min_length=1)]
    search_spelling: Literal["tweet", "post"]
    compliance_hours: Annotated[float, Meta(ge=0, le=24)]


class YouTubeSettings(Section, frozen=True):
    enabled: bool
    url: WebAddress
    searches: tuple[Annotated[str, Meta(min_length=1)], ...]
    searched_videos: Annotated[int, Meta(ge=1, le=1_000)]
    videos: tuple[str, ...]
    channels: tuple[str, ...]
    daily_units: Annotated[int, Meta(ge=1)]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        _check("videos", self.videos, r"[\w-]{11}", "a video's id, the 11 characters after v=")
        _check("channels", self.channels, r"UC[\w-]{22}", "a channel's id, which starts with UC")
        if self.enabled and not (self.searches or self.videos or self.channels):
            raise ValueError("name some `searches`, `videos` or `channels`")


class TelegramSettings(Section, frozen=True):
    enabled: bool
    server: Annotated[str, Meta(pattern=r"^(\S+:\d{1,5})?$")]
    channels: tuple[str, ...]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        name = r"(@|(https://)?t\.me/)?[A-Za-z]\w{3,}"
        _check("channels", self.channels, name, "a public channel's name, such as @name")
        if self.enabled and not self.channels:
            raise ValueError("name some `channels`")


class FolderSettings(Section, frozen=True):
    enabled: bool
    path: str
    rejected_path: str
    settle_seconds: Seconds
    date_order: Literal["", "dmy", "mdy"]


class SourceSettings(Section, frozen=True):
    worldwide: tuple[str, ...]
    bluesky: BlueskySettings
    mastodon: MastodonSettings
    x: XSettings
    youtube: YouTubeSettings
    telegram: TelegramSettings
    folder: FolderSettings
