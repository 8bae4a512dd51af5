"""`chunav brief`."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Annotated

from typer import Option

from chunav import options
from chunav.saving import new_file, saving
from chunav.terminal import say
from chunav_core.errors import ChunavError


def brief(
    day: Annotated[
        str | None, Option(help="A date, today or yesterday. Default: the last day with posts.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", help="A new file. Default: brief-DATE.html, made afresh.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Write a day's figures, charts and method as one HTML file, fit to print."""
    from chunav_dashboard.brief import daily_brief
    from chunav_dashboard.brief.facts import last_day
    from chunav_store.database import Database

    campaign = options.open_campaign(campaign_file)
    database = Database(db, must_exist=True)
    now = datetime.now(UTC).astimezone(campaign.zone)
    chosen = _day(day, now) if day else last_day(database, campaign.zone, now)
    page = daily_brief(database, campaign, chosen).encode()
    path = output or Path(f"brief-{chosen}.html")
    with new_file(path) if output else saving(path) as file:
        file.write(page)
    say(f"the brief is in {path}; open it in a browser to read or print it")


def _day(typed: str, now: datetime) -> date:
    from chunav_ingest.times import parse_time

    if (word := typed.strip().lower()) in ("today", "yesterday"):
        return now.date() - timedelta(days=word == "yesterday")
    try:
        time = parse_time(typed.strip())
    except ValueError as error:
        raise ChunavError(f"{error}; write it as 2024-04-19") from None
    return (time.astimezone(now.tzinfo) if time.tzinfo else time).date()
