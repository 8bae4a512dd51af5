"""`chunav audit`."""

import getpass
from typing import Annotated

from typer import Argument, Option, Typer

from chunav import filter_options as only
from chunav import options
from chunav.output import print_rows
from chunav.terminal import say

app = Typer(no_args_is_help=True, help="Draw a sample to review blind, and correct the rate by it.")

Id = Annotated[int | None, Argument(help="The audit's number. Default: the newest.", metavar="ID")]


@app.command()
def draw(
    size: Annotated[int, Option(help="How many posts to draw.")] = 1_000,
    since: only.Since = None,
    until: only.Until = None,
    state: only.State = None,
    language: only.Language = None,
    source: only.Source = None,
    by: options.By = None,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Draw a random sample, stratified by score and language, and print its number."""
    from chunav.questions import parse_selection
    from chunav_store.database import Database
    from chunav_store.review.audits import get_audit
    from chunav_store.review.sampling import draw_audit

    filters = {"state": state, "language": language, "source": source}
    selection = parse_selection(since, until, filters, options.open_campaign(campaign_file).zone)
    database = Database(db, must_exist=True)
    audit = get_audit(database, draw_audit(database, selection, size, by or getpass.getuser()))
    print(audit.id)
    drawn, posts = sum(s.drawn for s in audit.strata), sum(s.posts for s in audit.strata)
    say(f"drew {drawn:,} of {posts:,} posts; review them in the dashboard, under Blind audit")


@app.command()
def rate(
    id: Id = None,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print an audit's corrected rates of hate and identity hate, overall and by language."""
    from chunav_store.database import Database
    from chunav_store.review.audit_words import statement
    from chunav_store.review.audits import CorrectedRate, audit_rates, get_audit

    zone = options.open_campaign(campaign_file).zone
    database = Database(db, must_exist=True)
    audit = get_audit(database, id)
    found = audit_rates(database, audit) + audit_rates(database, audit, "identity_hate")
    rows = (
        one._asdict()
        | {"audit": audit.id, "language": one.language or "all", "flagged_rate": one.flagged_rate}
        for one in found
    )
    print_rows((*CorrectedRate._fields, "flagged_rate"), rows, format)
    say(" ".join(statement(database, found[0], zone)))


@app.command()
def strata(
    id: Id = None, db: options.Db = options.DEFAULT_DB, format: options.OutputFormat = "table"
) -> None:
    """Print an audit's strata, with how many posts each drawn one stands for."""
    from msgspec.structs import asdict

    from chunav_core.correction import SCORE_EDGES
    from chunav_store.database import Database
    from chunav_store.review.audits import get_audit

    edges = (0, *SCORE_EDGES, 1)
    rows = (
        asdict(s)
        | {"scores": f"{edges[s.band]} to {edges[s.band + 1]}", "weight": s.posts / s.drawn}
        for s in get_audit(Database(db, must_exist=True), id).strata
    )
    print_rows(("language", "flagged", "scores", "posts", "drawn", "weight"), rows, format)


@app.command("list")
def list_(
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print every audit with its corrected rate of hate, newest first."""
    from chunav_store.database import Database
    from chunav_store.review.audit_words import scope
    from chunav_store.review.audits import corrected_rates

    zone = options.open_campaign(campaign_file).zone
    rows = (
        one._asdict()
        | {"audit": one.audit.id, "by": one.audit.drawn_by, "posts": scope(one.audit, zone)}
        for one in corrected_rates(Database(db, must_exist=True), most=None)
    )
    print_rows(("audit", "by", "drawn", "reviewed", "rate", "low", "high", "posts"), rows, format)
