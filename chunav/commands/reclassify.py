"""`chunav reclassify`."""

import sys
from contextlib import closing
from operator import add
from typing import Annotated

from typer import Option, confirm

from chunav import filter_options as only
from chunav import options
from chunav.terminal import count_progress, say


def reclassify(
    model: options.Model = None,
    every_member: options.EveryMember = False,
    since: only.Since = None,
    until: only.Until = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how many posts.")] = False,
    yes: Annotated[bool, Option("--yes", help="On a terminal, do not ask first.")] = False,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Judge stored posts again with a new model. Safe to stop and repeat."""
    from chunav.questions import parse_selection
    from chunav_classifier import load_model
    from chunav_store.database import Database
    from chunav_store.writing.verdicts import Rejudged, outdated, rejudge

    campaign = options.open_campaign(campaign_file)
    selection = parse_selection(since, until, {}, campaign.zone)
    with closing(Database(db, must_exist=True)) as database:
        classifier = load_model(model or campaign.model, every_member=every_member)
        version = classifier.version
        due, erased = outdated(database, selection, version)
        others = ", ".join(f"{name} {posts:,}" for name, posts in due.most_common())
        say(f"to judge again with {version}: {due.total():,} posts" + (others and f" ({others})"))
        if erased:
            say(f"deleted or purged, so they keep their old verdicts: {erased:,} posts")
        if dry_run or not due:
            return
        if sys.stdin.isatty() and not yes:
            confirm("Replace their verdicts?", abort=True, err=True)
        done = Rejudged()
        try:
            with count_progress("posts") as show:
                size = campaign.batch.size
                for batch in rejudge(database, selection, version, classifier.judge, size):
                    done = Rejudged(*map(add, done, batch))
                    show(done.posts, due.total())
        finally:
            say(
                f"reclassified {done.posts:,}, newly flagged {done.newly_flagged:,}, "
                f"no longer flagged {done.no_longer_flagged:,}"
            )
        if late := outdated(database, selection, version).by_model:
            say(
                f"{late.total():,} more posts came meanwhile, judged by {', '.join(late)}; "
                f"restart the workers with {version}, and run this again"
            )
