"""One small call to each source, which stores nothing and is not charged for.

Each probe says what it found, or raises ChunavError.
"""

import os
import threading
from collections.abc import Callable

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_ingest.sources import secrets, web
from chunav_ingest.sources.feed import Clock, Feed
from chunav_ingest.sources.folder import folders
from chunav_ingest.sources.secrets import is_set, secret
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.telegram_client import make_client
from chunav_store.sources import Health


def _bluesky(campaign: Campaign) -> str:
    with web.socket(campaign.sources.bluesky.url) as connection:
        connection.recv(timeout=web.SILENCE_SECONDS)
    return "Jetstream is sending"


def _mastodon(campaign: Campaign) -> str:
    token = secret(secrets.MASTODON_TOKEN) if is_set(secrets.MASTODON_TOKEN) else None
    api = web.Api(campaign.sources.mastodon.url, token)
    if not isinstance(_get(api, "/api/v1/timelines/tag/india", limit="1"), list):
        raise Trouble("the server did not answer with a timeline", 404)
    unseen = "" if token else f"; edits and deletions need {secrets.MASTODON_TOKEN}"
    return f"its timelines can be read{unseen}"


def _x(campaign: Campaign) -> str:
    _get(web.Api(campaign.sources.x.url, secret(secrets.X_TOKEN)), "/2/tweets/search/stream/rules")
    return "the token lists the stream's rules; no post was read"


def _youtube(campaign: Campaign) -> str:
    api = web.Api(campaign.sources.youtube.url)
    _get(api, "/i18nRegions", part="snippet", key=secret(secrets.YOUTUBE_KEY))
    return "the key works; that took one of the day's free units"


def _telegram(campaign: Campaign) -> str:
    # Telegram can end a session that is used from two addresses at once.
    make_client(campaign.sources.telegram.server, secret(secrets.TELEGRAM_SESSION))
    return "the keys and session are well formed; Telegram was not asked"


def _folder(campaign: Campaign) -> str:
    inbox, rejected = folders(campaign.sources.folder)
    for folder, use, mode in ((inbox, "read", os.R_OK), (rejected, "write in", os.W_OK)):
        nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
        needed = os.X_OK | (mode if nearest == folder else os.W_OK)
        if not (nearest.is_dir() and os.access(nearest, needed)):
            raise ChunavError(f"cannot {use} the folder {folder}")
    return f"{inbox} can be read" if inbox.exists() else f"{inbox} will be made"


def _get(api: web.Api, path: str, **query: str) -> object:
    return api.json(Feed(Clock(threading.Event()), {}, Health()), path, query)


PROBES: dict[str, Callable[[Campaign], str]] = {
    "bluesky": _bluesky,
    "mastodon": _mastodon,
    "x": _x,
    "youtube": _youtube,
    "telegram": _telegram,
    "folder": _folder,
}
