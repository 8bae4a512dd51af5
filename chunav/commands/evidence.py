"""`chunav evidence`."""

import getpass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from chunav import options
from chunav.output import print_rows
from chunav.saving import new_file
from chunav.terminal import one_line, say
from chunav_core.errors import ChunavError

app = Typer(no_args_is_help=True, help="File posts as evidence, and check a bundle.")


@app.command()
def create(
    output: Annotated[Path, Option("--output", help="A new file, such as evidence.zip.")],
    id: Annotated[
        list[str] | None, Option("--id", help="A post's id on its platform, or its link.")
    ] = None,
    post: Annotated[list[int] | None, Option(help="A post's number in the review queue.")] = None,
    incident: Annotated[int | None, Option(help="The posts of this incident.")] = None,
    bundle: Annotated[int | None, Option(help="The posts of this earlier bundle.")] = None,
    by: options.By = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Hold posts past deletion and purge, write their bundle, and print its fingerprint."""
    from chunav_store.database import Database
    from chunav_store.review.evidence import build_bundle, held_by, posts_named

    if not (id or post) and incident is None and bundle is None:
        raise ChunavError("choose posts with --id, --post, --incident or --bundle")
    database = Database(db, must_exist=True)
    seqs = list(post or ())
    seqs += posts_named(database, [name.strip() for name in id]) if id else []
    seqs += [] if bundle is None else held_by(database, bundle)
    with new_file(output) as file:
        made = build_bundle(
            database, file, by=by or getpass.getuser(), seqs=seqs, incident=incident
        )
    print(made.fingerprint)
    say(f"bundle {made.id} is in {output}; posts in it: {made.posts:,}")
    if made.left_out:
        say(f"left out, as already erased or past a bundle's limit: {made.left_out:,}")
    say("send the fingerprint to someone else now: it is what shows later that nothing changed")


@app.command()
def verify(
    path: Annotated[Path, Argument(help="A bundle, or the folder that it was unpacked to.")],
    fingerprint: Annotated[
        str | None, Option(help="The one that was printed when the bundle was made.")
    ] = None,
) -> None:
    """Check that no file of a bundle is changed, missing or added. Needs no database."""
    from chunav_core.bundle import MEANING, verify_bundle

    check = verify_bundle(path)
    for name, fault in check.faults:
        print(f"{fault}: {one_line(name.encode(errors='replace').decode())}")
    if check.faults:
        raise ChunavError(f"{path} does not match its manifest")
    if fingerprint is not None and "".join(fingerprint.split()).lower() != check.fingerprint:
        raise ChunavError(f"{path} is not that bundle: its fingerprint is {check.fingerprint}")
    compared = "not compared: give --fingerprint" if fingerprint is None else "the one given"
    print(f"All {check.files:,} files match the manifest, and there is no other.")
    print(f"Fingerprint: {check.fingerprint} ({compared})")
    print(MEANING)


@app.command("list")
def list_(
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print every bundle that was made, newest first."""
    from chunav.records import in_zone
    from chunav_store.database import Database
    from chunav_store.review.evidence import list_bundles

    zone = options.open_campaign(campaign_file).zone
    rows = in_zone(list_bundles(Database(db, must_exist=True)), zone)
    columns = ("id", "created_at", "created_by", "incident", "posts", "released_by", "fingerprint")
    print_rows(columns, rows, format)


@app.command()
def release(
    id: Annotated[int, Argument(help="The bundle's number.", metavar="ID")],
    by: options.By = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """End a bundle's hold: erase the database's copies, and let retention apply again."""
    from chunav_store.database import Database
    from chunav_store.review.evidence import release

    release(Database(db, must_exist=True), id, by or getpass.getuser())
    say(f"bundle {id} holds no posts now; its file is untouched")
