"""`chunav classify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chunav import file_options, options
from chunav.output import print_rows
from chunav.terminal import file_progress, say


def classify(
    file: Annotated[Path, typer.Argument(help="An export or a table of posts.", metavar="FILE")],
    model: options.Model = None,
    every_member: options.EveryMember = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words and votes behind each flag.")
    ] = False,
    format: options.OutputFormat = "table",
    columns: file_options.Columns = None,
    rejects: file_options.Rejects = None,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print a verdict for each row, in order. Needs no database."""
    from chunav.verdicts import COLUMNS, TABLE_COLUMNS, FileVerdicts
    from chunav_classifier import load_model

    campaign = options.open_campaign(campaign_file)
    shown = (TABLE_COLUMNS if format == "table" else COLUMNS) + ("explanation",) * explain
    # A bar would be drawn over results that go to the same terminal.
    with file_progress([] if sys.stdout.isatty() else [file]) as bars:
        verdicts = FileVerdicts(file, bars.get(file), columns, rejects)
        classifier = load_model(model or campaign.model, every_member=every_member)
        print_rows(shown, verdicts.rows(classifier, campaign.batch.size, explain), format)
    done, rejected = verdicts.classified, verdicts.rejected
    say(f"read {done + rejected}, classified {done}, rejected {rejected}")
