"""The campaign file: what to watch, and how."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec.structs import replace

from chunav_core.errors import ChunavError
from chunav_core.settings import Section
from chunav_core.settings.actors import ActorSettings
from chunav_core.settings.alerts import AlertSettings
from chunav_core.settings.batch import BatchSettings
from chunav_core.settings.election import ElectionSettings
from chunav_core.settings.filter import FilterSettings
from chunav_core.settings.privacy import PrivacySettings
from chunav_core.settings.sources import SourceSettings
from chunav_core.settings.topics import TopicSettings
from chunav_core.text import WORD

MAX_BYTES = 1_000_000
_PARTS = (
    "general",
    "election",
    "sources",
    "filter",
    "alerts",
    "topics",
    "batch",
    "privacy",
    "actors",
)


class Campaign(Section, frozen=True):
    version: Literal[1]
    name: str
    timezone: str
    model: str
    election: ElectionSettings
    sources: SourceSettings
    filter: FilterSettings
    alerts: AlertSettings
    topics: TopicSettings
    batch: BatchSettings
    privacy: PrivacySettings
    actors: ActorSettings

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
    folder = files("chunav_core") / "data/campaign"
    return "\n".join((folder / f"{part}.toml").read_text(encoding="utf-8") for part in _PARTS)


def load_campaign(path: Path | None = None) -> Campaign:
    """The built-in campaign, with every key that the file at `path` sets replaced."""
    settings = tomllib.loads(default_campaign_text())
    try:
        campaign = msgspec.convert(_overlay(settings, _read(path)) if path else settings, Campaign)
    except msgspec.ValidationError as error:
        raise ChunavError(f"{path}: {str(error).replace('`$.', '`')}") from None
    return _with_actor_names(campaign) if campaign.filter.actor_names else campaign


def _with_actor_names(campaign: Campaign) -> Campaign:
    names = filter(WORD.search, campaign.actors.keywords())
    keywords = dict.fromkeys([*campaign.filter.keywords, *names])
    return replace(campaign, filter=replace(campaign.filter, keywords=tuple(keywords)))


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
        if len(content) > MAX_BYTES:
            raise ChunavError(f"{path} is larger than a campaign file may be (1 MB)")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise ChunavError(f"cannot read the campaign file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ChunavError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ChunavError(f"{path} is not valid TOML: {error}") from None


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _overlay(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
