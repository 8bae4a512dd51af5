"""The campaign's sources and alert channels."""

from collections.abc import Iterator
from datetime import UTC, datetime

from chunav.doctor.checks import Finding
from chunav_core.campaign import Campaign
from chunav_core.settings.alerts import ChannelSettings
from chunav_ingest.sources import secrets
from chunav_ingest.sources.probes import PROBES
from chunav_ingest.sources.source import Trouble
from chunav_stream.alerts.channels import open_channel
from chunav_stream.alerts.message import trial_message

_KEYS = {"mastodon": secrets.MASTODON_TOKEN, "x": secrets.X_TOKEN, "youtube": secrets.YOUTUBE_KEY}


def check_source(campaign: Campaign, name: str) -> Iterator[Finding]:
    part = f"source {name}"
    if not getattr(campaign.sources, name).enabled:
        yield Finding(part, "not in use", "it is off in the campaign")
        return
    try:
        yield Finding(part, "ok", PROBES[name](campaign))
    except Trouble as trouble:
        if trouble.status == 429 or trouble.reason == "quotaExceeded":
            yield Finding(part, "warning", str(trouble), "wait for the limit to lift, or raise it")
        elif trouble.status in (400, 401, 402, 403, 422) and name in _KEYS:
            mend = f"set {_KEYS[name]} to a key that is valid and has access"
            yield Finding(part, "broken", str(trouble), mend)
        else:
            mend = f"check the network, and `url` under [sources.{name}]"
            yield Finding(part, "broken", str(trouble), mend)


def check_channel(campaign: Campaign, channel: ChannelSettings, send: bool) -> Iterator[Finding]:
    deliver = open_channel(channel)
    if send:
        deliver(trial_message(campaign, datetime.now(UTC)))
    detail = "it took a test message" if send else "it is set up; --send tries it"
    yield Finding(f"channel {channel.name}", "ok", detail)
