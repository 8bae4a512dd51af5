"""`chunav export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from chunav import filter_options as only
from chunav import options
from chunav.terminal import say


def export(
    output: Annotated[
        Path,
        Option(metavar="FILE", help="A .csv, .xlsx, .jsonl or .parquet file, or - to print."),
    ],
    since: only.Since = None,
    until: only.Until = None,
    state: only.State = None,
    topic: only.Topic = None,
    language: only.Language = None,
    source: only.Source = None,
    search: only.Search = "",
    message: only.Message = "",
    target: only.Target = None,
    actor: only.Actor = None,
    severity: only.Severity = None,
    identity_hate: only.IdentityHate = False,
    fake: only.Fake = False,
    flagged: only.Flagged = False,
    grouped: only.Grouped = False,
    identities: only.Identities = False,
    format: Annotated[
        Literal["csv", "xlsx", "jsonl", "parquet"] | None,
        Option(case_sensitive=False, help="Default: as the file's name ends."),
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Write the posts that match every filter to a file, newest first."""
    given = locals()
    from chunav.answers import Filters, Question

    filters = {name: given[name] for name in Filters.__annotations__}
    with Question.asked(db, campaign_file, filters) as question:
        written = question.export(output, format, identities=identities, grouped=grouped)
    hint = "" if identities else "; --identities adds handles and links"
    say(f"wrote {written:,} {'row' if written == 1 else 'rows'} to {output}{hint}")
