"""`chunav token`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from typer import Argument, Option, Typer

from chunav import options
from chunav.output import print_rows
from chunav.terminal import say
from chunav_core.roles import TokenRole

app = Typer(help="Manage the HTTP API's tokens.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(help="Who or what it is for.", metavar="NAME")]


@app.command()
def add(
    name: Name,
    role: Annotated[
        TokenRole, Option(case_sensitive=False, help="A reviewer may ask for handles and links.")
    ] = "viewer",
    days: Annotated[int, Option(min=1, max=3650, help="How long it lasts.")] = 90,
    owner: Annotated[
        str | None, Option(help="The user whose removal revokes it. Default: one called NAME.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    from chunav_store.access.tokens import add_token
    from chunav_store.database import Database

    database = Database(db)
    secret = add_token(database, name, role, datetime.now(UTC), timedelta(days=days), owner)
    say(f"A {role}'s token for {database.name}, good for {days} days. It cannot be shown again:")
    print(secret)


@app.command("list")
def list_tokens(
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print the tokens' names, roles, expiry and owners."""
    from chunav.records import in_zone
    from chunav_store.access.tokens import Token, all_tokens
    from chunav_store.database import Database

    zone = options.open_campaign(campaign_file).zone
    print_rows(Token._fields, in_zone(all_tokens(Database(db, must_exist=True)), zone), format)


@app.command()
def remove(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Revoke a token at once."""
    from chunav_store.access.tokens import remove_token
    from chunav_store.database import Database

    remove_token(Database(db, must_exist=True), name)
    say(f"Removed the token {name}.")
