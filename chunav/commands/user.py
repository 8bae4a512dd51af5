"""`chunav user`."""

import sys
from typing import Annotated

from typer import Argument, Option, Typer, prompt

from chunav import options
from chunav.output import print_rows
from chunav.terminal import say
from chunav_core.errors import ChunavError
from chunav_core.roles import Role

app = Typer(help="Manage who may sign in.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(help="What they type to sign in.", metavar="NAME")]
Generate = Annotated[
    bool, Option("--generate", help="Invent a password and print it, instead of asking for one.")
]


@app.command()
def add(
    name: Name,
    role: Annotated[Role, Option(case_sensitive=False, help="What they may do.")] = "viewer",
    generate: Generate = False,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Add a user. Asks for the password, or reads one line of standard input."""
    from chunav_store.access.accounts import add_user
    from chunav_store.access.credentials import parse_name
    from chunav_store.database import Database

    name, database = parse_name(name), Database(db)
    add_user(database, name, role, chosen := _choose_password(generate))
    say(f"Added {name} as {role} to {database.name}.")
    if generate:
        print(chosen)


@app.command("list")
def list_users(
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print the users, their roles and when they last signed in."""
    from chunav.records import in_zone
    from chunav_store.access.accounts import User, all_users
    from chunav_store.database import Database

    zone = options.open_campaign(campaign_file).zone
    print_rows(User._fields, in_zone(all_users(Database(db, must_exist=True)), zone), format)


@app.command()
def role(
    name: Name,
    role: Annotated[Role, Argument(case_sensitive=False, help="What they may do.")],
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Change a user's role, on pages that they have open too."""
    from chunav_store.access.accounts import set_role
    from chunav_store.database import Database

    set_role(Database(db, must_exist=True), name, role)
    say(f"The role of {name} is now {role}.")


@app.command()
def password(name: Name, generate: Generate = False, db: options.Db = options.DEFAULT_DB) -> None:
    """Give a user a new password, and sign them out everywhere."""
    from chunav_store.access.accounts import set_password
    from chunav_store.database import Database

    set_password(Database(db, must_exist=True), name, chosen := _choose_password(generate))
    say(f"{name} has a new password, and is signed out everywhere.")
    if generate:
        print(chosen)


@app.command()
def sign_out(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Sign a user out everywhere, as after a lost phone."""
    from chunav_store.access.accounts import sign_out_everywhere
    from chunav_store.database import Database

    sign_out_everywhere(Database(db, must_exist=True), name)
    say(f"{name} is signed out everywhere.")


@app.command()
def unlock(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Forget a user's failed attempts, so that they need not wait."""
    from chunav_store.access import accounts
    from chunav_store.database import Database

    accounts.unlock(Database(db, must_exist=True), name)
    say(f"{name} may try again.")


@app.command()
def remove(name: Name, db: options.Db = options.DEFAULT_DB) -> None:
    """Remove a user, with their sign-ins and tokens. Their reviews stay."""
    from chunav_store.access.accounts import remove_user
    from chunav_store.access.tokens import all_tokens
    from chunav_store.database import Database

    database = Database(db, must_exist=True)
    remove_user(database, name)
    say(f"Removed {name}, with any token of theirs.")
    if unowned := [token.name for token in all_tokens(database) if not token.owner]:
        say(f"These tokens have no owner, and still work: {', '.join(unowned)}.")


def _choose_password(generate: bool) -> str:
    """Never from an argument, which the shell's history and the list of processes would show."""
    from chunav_store.access.credentials import invent_password

    if generate:
        return invent_password()
    if sys.stdin.isatty():
        return str(prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if not (line := sys.stdin.readline(1024).rstrip("\r\n")):
        raise ChunavError("no password came on standard input; --generate invents one")
    return line
