"""`chunav alerts`."""

import getpass
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from chunav import file_options, options
from chunav.output import print_rows
from chunav.terminal import say
from chunav_core.errors import ChunavError

app = Typer(no_args_is_help=True, help="See and answer incidents, and tune and test alerts.")

Id = Annotated[int, Argument(help="The incident's number.", metavar="ID")]
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?) *(m(?:ins?|inutes?)?|h(?:rs?|ours?)?|d(?:ays?)?)")
_MINUTES = {"m": 1, "h": 60, "d": 1440}


@app.command()
def backtest(
    file: Annotated[
        Path | None,
        Argument(help="Counts of time,series,posts,flagged. Default: the database's history."),
    ] = None,
    false_alarms_per_week: Annotated[
        float | None, Option(help="For each series. Default: the campaign's.")
    ] = None,
    timezone: file_options.Timezone = None,
    date_order: file_options.DateOrder = None,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print the spikes that the live detector would have raised."""
    from chunav_core.campaign import find_zone
    from chunav_core.settings.alerts import FEWEST_FALSE_ALARMS, MOST_FALSE_ALARMS
    from chunav_store.database import Database
    from chunav_stream.alerts.backtest import backtest, stored_hours
    from chunav_stream.alerts.counts_file import read_counts
    from chunav_stream.alerts.detector import Detector

    campaign = options.open_campaign(campaign_file)
    zone = find_zone(timezone or campaign.timezone)
    setting = false_alarms_per_week
    if setting is None:
        setting = campaign.alerts.false_alarms_per_week
    if not FEWEST_FALSE_ALARMS <= setting <= MOST_FALSE_ALARMS:
        limits = f"{FEWEST_FALSE_ALARMS} to {MOST_FALSE_ALARMS:g}"
        raise ChunavError(f"--false-alarms-per-week must be from {limits}")
    if file:
        result = backtest(Detector(setting).run(read_counts(file, zone, date_order)))
    else:
        result = backtest(stored_hours(Database(db, must_exist=True), setting))
    rows = (spike._replace(time=spike.time.astimezone(zone))._asdict() for spike in result.spikes)
    print_rows(("series", "time", "posts", "flagged", "expected"), rows, format)
    if weeks := result.series_weeks:
        found = len(result.spikes)
        say(f"{found:,} raised in {result.series:,} series: {found / weeks:.2f} per series a week")
    else:
        say("too few posts to learn any series' normal, which takes 3 hours and 100 posts")


@app.command()
def test(campaign_file: options.CampaignFile = None) -> None:
    """Send a test message to each channel."""
    from chunav_stream.alerts.channels import open_channel
    from chunav_stream.alerts.message import trial_message

    campaign = options.open_campaign(campaign_file)
    if not campaign.alerts.channels:
        raise ChunavError("the campaign has no [[alerts.channels]]; `chunav init` shows how")
    rows = []
    for channel in campaign.alerts.channels:
        try:
            open_channel(channel)(trial_message(campaign, datetime.now(UTC)))
        except ChunavError as error:
            rows.append({"channel": channel.name, "result": f"failed: {error}"})
        else:
            rows.append({"channel": channel.name, "result": "sent"})
    print_rows(("channel", "result"), rows, "table")
    if any(row["result"] != "sent" for row in rows):
        raise Exit(1)


@app.command("list")
def list_(
    resolved_too: Annotated[bool, Option("--all", help="Resolved incidents too.")] = False,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print incidents, newest first."""
    from chunav_store.alerts.incidents import list_incidents
    from chunav_store.alerts.outbox import unsent
    from chunav_store.database import Database
    from chunav_stream.alerts.message import summary

    zone, now = options.open_campaign(campaign_file).zone, datetime.now(UTC)
    database = Database(db, must_exist=True)
    waiting = unsent(database)
    rows = (
        {
            "id": incident.id,
            "kind": incident.kind,
            "status": incident.status(now),
            "opened": incident.opened_at.astimezone(zone).replace(microsecond=0),
            "by": incident.silenced_by if incident.is_silenced(now) else incident.acknowledged_by,
            "unsent": ", ".join(waiting.get(incident.id, ())) or None,
            "title": incident.lead.title,
            "detail": summary(incident.lead) or incident.lead.note,
        }
        for incident in list_incidents(database, resolved_too=resolved_too)
    )
    print_rows(("id", "kind", "status", "opened", "by", "unsent", "title", "detail"), rows, format)


@app.command()
def ack(id: Id, by: options.By = None, db: options.Db = options.DEFAULT_DB) -> None:
    """Say that you have an incident in hand."""
    from chunav_store.alerts.incidents import acknowledge
    from chunav_store.database import Database

    incident = acknowledge(Database(db, must_exist=True), id, by or getpass.getuser())
    say(f"incident {id} is acknowledged by {incident.acknowledged_by}")


@app.command()
def silence(
    id: Id,
    length: Annotated[str, Option("--for", help="Such as 30m, 2h or 1d. 0m ends it.")] = "2h",
    by: options.By = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Send nothing about an incident, or its return, for a while."""
    from chunav_store.alerts.incidents import silence
    from chunav_store.database import Database

    if not (match := _LENGTH.fullmatch(length.strip().lower())):
        raise ChunavError(f"{length!r} is not a length of time, such as 30m, 2h or 1d")
    span = timedelta(minutes=float(match[1]) * _MINUTES[match[2][0]])
    silence(Database(db, must_exist=True), id, by or getpass.getuser(), span)
    say(f"incident {id} is silenced for {length}" if span else f"incident {id} is not silenced")
