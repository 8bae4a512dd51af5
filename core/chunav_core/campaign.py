"""The campaign file: what to watch, and how."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta

from chunav_core.errors import ChunavError
from chunav_core.text import WORD

MAX_BYTES = 1_000_000


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class FilterSettings(_Section, frozen=True):
    hashtags: tuple[str, ...]
    state_hashtags: bool
    keywords: tuple[str, ...]
    advert_phrases: tuple[str, ...]

    def __post_init__(self) -> None:
        for tag in self.hashtags:
            if not WORD.fullmatch(tag.removeprefix("#")):
                raise ValueError(f"{tag!r} in `hashtags` is not one hashtag")
        for key in ("keywords", "advert_phrases"):
            for phrase in getattr(self, key):
                if not WORD.search(phrase):
                    raise ValueError(f"{phrase!r} in `{key}` has no word in it")


class BatchSettings(_Section, frozen=True):
    size: Annotated[int, Meta(ge=1, le=10_000)]
    wait_seconds: Annotated[float, Meta(gt=0, le=60)]


class TopicSettings(_Section, frozen=True):
    count: Annotated[int, Meta(ge=2, le=100)]
    update_seconds: Annotated[float, Meta(ge=1, le=86_400)]


class Campaign(_Section, frozen=True):
    version: Literal[1]
    name: str
    timezone: str
    model: str
    filter: FilterSettings
    batch: BatchSettings
    topics: TopicSettings

    def __post_init__(self) -> None:
        try:
            find_zone(self.timezone)
        except ChunavError as error:
            raise ValueError(f"`timezone`: {error}") from None

    @property
    def zone(self) -> ZoneInfo:
        return find_zone(self.timezone)


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo("Asia/Kolkata" if name.upper() == "IST" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ChunavError(f"{name!r} is not a time zone, such as Asia/Kolkata or UTC") from None


def default_campaign_text() -> str:
    """The built-in campaign, with the comments that explain it."""
    return (files("chunav_core") / "data/campaign.toml").read_text(encoding="utf-8")


def load_campaign(path: Path | None = None) -> Campaign:
    """The built-in campaign, with every key that the file at `path` sets replaced."""
    settings = tomllib.loads(default_campaign_text())
    try:
        return msgspec.convert(_overlay(settings, _read(path)) if path else settings, Campaign)
    except msgspec.ValidationError as error:
        raise ChunavError(f"{path}: {str(error).replace('`$.', '`')}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ChunavError(f"{path} is larger than a campaign file may be (1 MB)")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ChunavError(f"cannot read the campaign file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ChunavError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ChunavError(f"{path} is not valid TOML: {error}") from None


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _overlay(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
