"""Options that the dashboard and the HTTP API share."""

from typing import Annotated

from typer import Option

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
