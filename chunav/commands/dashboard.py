"""`chunav dashboard`."""

from typing import Annotated

import typer

from chunav import options
from chunav.terminal import say


def dashboard(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = 8501,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name to answer to, besides localhost.")
    ] = None,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Serve the dashboard."""
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_store.database import Database

    campaign = options.open_campaign(campaign_file)
    check_port(host, port)
    site = Site(Database(db), campaign)
    say(f"Dashboard: http://{host}:{port} (Ctrl+C stops it)")
    serve(site, host, port, names=allow_host or ())
