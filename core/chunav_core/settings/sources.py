"""`[sources]`: where live posts come from."""

from typing import Annotated, Literal

from msgspec import Meta

from chunav_core.settings import Section
from chunav_core.text import WORD

WebAddress = Annotated[str, Meta(pattern=r"^https?://[^\s/@?#]+(/[^\s?#]*)?$")]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class BlueskySettings(Section, frozen=True):
    enabled: bool
    url: Annotated[str, Meta(pattern=r"^wss?://[^\s/@?#]+/[^\s?#]+$")]


class MastodonSettings(Section, frozen=True):
    enabled: bool
    url: WebAddress
    hashtags: tuple[str, ...]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        for tag in self.hashtags:
            if not WORD.fullmatch(tag.removeprefix("#")):
                raise ValueError(f"{tag!r} in `hashtags` is not one hashtag")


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
    videos: tuple[Annotated[str, Meta(pattern=r"^[\w-]{11}$")], ...]
    channels: tuple[Annotated[str, Meta(pattern=r"^UC[\w-]{22}$")], ...]
    daily_units: Annotated[int, Meta(ge=1)]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        if self.enabled and not (self.searches or self.videos or self.channels):
            raise ValueError("name some `searches`, `videos` or `channels`")


class TelegramSettings(Section, frozen=True):
    enabled: bool
    server: Annotated[str, Meta(pattern=r"^(\S+:\d{1,5})?$")]
    channels: tuple[Annotated[str, Meta(pattern=r"^(@|(https://)?t\.me/)?[A-Za-z]\w{3,}$")], ...]
    poll_seconds: Seconds

    def __post_init__(self) -> None:
        if self.enabled and not self.channels:
            raise ValueError("name some `channels`")


class FolderSettings(Section, frozen=True):
    enabled: bool
    path: str
    rejected_path: str
    settle_seconds: Seconds


class SourceSettings(Section, frozen=True):
    worldwide: tuple[str, ...]
    bluesky: BlueskySettings
    mastodon: MastodonSettings
    x: XSettings
    youtube: YouTubeSettings
    telegram: TelegramSettings
    folder: FolderSettings
