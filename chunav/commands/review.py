"""`chunav review`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from chunav import filter_options, options
from chunav.output import print_rows
from chunav.saving import new_file
from chunav.terminal import say
from chunav_core.errors import ChunavError

app = Typer(no_args_is_help=True, help="List and export the reviews made in the dashboard.")


@app.command()
def trail(
    post: Annotated[int | None, Option(min=1, max=2**62, help="Only this post's.")] = None,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print who said what of which post, newest first."""
    from chunav_store.database import Database
    from chunav_store.review.reviews import trail

    zone = options.open_campaign(campaign_file).zone
    rows = (
        {
            "time": review.reviewed_at.astimezone(zone).replace(microsecond=0),
            "post": review.seq,
            "audit": review.audit,
            "reviewer": review.reviewer,
            "outcome": review.outcome,
            "review": str(review.labels),
            "verdict": str(review.model_labels),
            "model": review.model,
            "note": review.note,
        }
        for review in trail(Database(db, must_exist=True), [post] if post else None)
    )
    columns = ("time", "post", "audit", "reviewer", "outcome", "review", "verdict", "model", "note")
    print_rows(columns, rows, format)


@app.command()
def export(
    output: Annotated[Path, Option("--output", help="A new file, ending in .jsonl or .csv.")],
    identities: filter_options.Identities = False,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Write reviewed posts with their labels, for `chunav train` and `chunav evaluate`."""
    from contextlib import redirect_stdout
    from io import TextIOWrapper

    from chunav_store.database import Database
    from chunav_store.review.reviews import TRAINING_COLUMNS, training_rows

    is_csv = output.suffix.lower() == ".csv"
    if not (is_csv or output.suffix.lower() == ".jsonl"):
        raise ChunavError(f"{output} must end in .jsonl or .csv")
    if not (rows := list(training_rows(Database(db, must_exist=True), identities=identities))):
        raise ChunavError("no post with its text has been reviewed; the dashboard has the queue")
    encoding = "utf-8-sig" if is_csv else "utf-8"  # Excel needs the mark to read Hindi and Tamil
    with (
        new_file(output) as file,
        TextIOWrapper(file, encoding, newline="") as text,
        redirect_stdout(text),
    ):
        print_rows(TRAINING_COLUMNS, rows, "csv" if is_csv else "jsonl")
    say(f"{len(rows):,} reviewed posts are in {output}")
