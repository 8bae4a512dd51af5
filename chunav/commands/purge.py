"""`chunav purge`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from typer import Option

from chunav import options
from chunav.terminal import say
from chunav_core.errors import ChunavError


def purge(
    days: Annotated[
        int | None,
        Option(min=1, max=36_500, help="Keep this many days. Default: `retention_days`."),
    ] = None,
    before: Annotated[str | None, Option(help="Or: erase posts before this date or time.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how many posts.")] = False,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Erase old posts' text and identities for good. Counts and evidence stay."""
    from chunav.questions import parse_selection
    from chunav_store.database import Database
    from chunav_store.retention import due, purge

    if days and before is not None:
        raise ChunavError("give --days or --before, not both")
    campaign = options.open_campaign(campaign_file)
    cutoff = parse_selection(None, before, {}, campaign.zone).until
    if cutoff is None:
        if not (kept := days or campaign.privacy.retention_days):
            raise ChunavError("give --days or --before, or set `retention_days` under [privacy]")
        cutoff = datetime.now(UTC) - timedelta(days=kept)
    database = Database(db, must_exist=True)
    found = due(database, cutoff)
    done = f"would erase {found.posts:,}" if dry_run else f"erased {purge(database, cutoff):,}"
    when = f"{cutoff.astimezone(campaign.zone):%d %b %Y %H:%M %Z}"
    say(f"{done} posts from before {when}; held as evidence and exempt: {found.held:,}")
