"""Options of the commands that serve the dashboard or the HTTP API."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from chunav.terminal import say

if TYPE_CHECKING:
    from chunav_dashboard.gate.exposure import Exposure
    from chunav_store.database import Database

Host = Annotated[
    str, Option("--host", help="The address to listen on. Any but loopback implies --accounts.")
]
AllowHost = Annotated[
    list[str] | None,
    Option(
        "--allow-host",
        envvar="CHUNAV_ALLOW_HOST",
        metavar="NAME",
        help="A name to answer to, such as a proxy's. Implies --accounts.",
    ),
]
Accounts = Annotated[
    bool, Option("--accounts", help="Require a sign-in, or a token, on loopback too.")
]
SignInHours = Annotated[
    int,
    Option(
        "--sign-in-hours",
        envvar="CHUNAV_SIGN_IN_HOURS",
        min=1,
        max=2160,
        help="How long a sign-in lasts.",
    ),
]
SIGN_IN_HOURS = 168


def announce(exposure: "Exposure", port: int, database: "Database") -> None:
    """Say where the dashboard is, and how to get in."""
    from chunav_store.access.accounts import all_users

    say(f"Dashboard: {exposure.url(port)} (Ctrl+C stops it)")
    if exposure.accounts and not all_users(database):
        say("Nobody can sign in yet. Add the first user: chunav user add NAME --role admin")
