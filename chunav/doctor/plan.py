"""Which checks a set-up calls for."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from chunav.doctor.checks import Check, Finding, run_checks
from chunav.doctor.models import check_model
from chunav.doctor.outside import check_channel, check_source
from chunav.doctor.services import check_broker, check_database
from chunav.options import open_campaign
from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_ingest.broker_settings import PREFIX
from chunav_ingest.sources.probes import PROBES

_MODEL_PATIENCE = 10  # times a service's, as the ensemble is slow to load
_MEND_DATABASE = "start it, or mend --db or CHUNAV_DB; restore a damaged file from a backup"
_MEND_BROKER = f"start Kafka, or mend --broker or the {PREFIX}* variables"
_MEND_MODEL = "install what it lacks, or choose another with --model"


def examine(
    db: str, broker: str | None, model: str | None, path: Path | None, send: bool, seconds: float
) -> Iterator[Finding]:
    checks = [
        Check("database", partial(check_database, db), _MEND_DATABASE, seconds),
        Check("broker", partial(check_broker, broker, db), _MEND_BROKER, seconds),
    ]
    try:
        campaign = open_campaign(path)
    except ChunavError as error:
        yield Finding("campaign", "broken", str(error), "mend it; `chunav init` writes a sound one")
        yield from run_checks(checks)
        for part in ("model", "sources", "channels"):
            yield Finding(part, "not checked", "the campaign cannot be read")
        return
    yield Finding("campaign", "ok", f"{campaign.name}, in {campaign.zone.key}")
    loading = partial(check_model, model or campaign.model)
    checks.append(Check("model", loading, _MEND_MODEL, seconds * _MODEL_PATIENCE))
    yield from run_checks([*checks, *_outside(campaign, send, seconds)])
    if not campaign.alerts.channels:
        yield Finding("channels", "not in use", "incidents show on the dashboard alone")


def _outside(campaign: Campaign, send: bool, seconds: float) -> Iterator[Check]:
    for name in PROBES:
        mend = f"check its settings under [sources.{name}], or turn it off there"
        yield Check(f"source {name}", partial(check_source, campaign, name), mend, seconds)
    for channel in campaign.alerts.channels:
        variables = " and ".join(filter(None, (channel.url_env, channel.secret_env)))
        trying = partial(check_channel, campaign, channel, send)
        yield Check(f"channel {channel.name}", trying, f"check {variables}", seconds)
