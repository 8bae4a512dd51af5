"""`chunav purge`."""

import sys
from datetime import UTC, datetime, timedelta
from typing import Annotated

from typer import Option, confirm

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
    yes: Annotated[bool, Option("--yes", help="On a terminal, do not ask first.")] = False,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Erase old posts' text and identities for good. Counts and evidence stay."""
    from chunav.questions import parse_selection
    from chunav_store.database import Database
    from chunav_store.writing.retention import due, purge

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
    when = f"{cutoff.astimezone(campaign.zone):%d %b %Y %H:%M %Z}"
    if found.posts and sys.stdin.isatty() and not (yes or dry_run):
        confirm(f"Erase {found.posts:,} posts from before {when}, for good?", abort=True, err=True)
    done = f"would erase {found.posts:,}" if dry_run else f"erased {purge(database, cutoff):,}"
    say(f"{done} posts from before {when}; held as evidence and exempt: {found.held:,}")
