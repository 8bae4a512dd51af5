"""`chunav api`."""

from contextlib import closing
from typing import Annotated

from typer import Option

from chunav import options, server_options
from chunav.terminal import say


def api(
    db: options.Db = options.DEFAULT_DB,
    port: Annotated[int, Option(min=1, max=65_535, help="The API's port.")] = 8000,
    host: server_options.Host = "127.0.0.1",
    allow_host: server_options.AllowHost = None,
    accounts: server_options.Accounts = False,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Serve the read-only HTTP API."""
    from chunav.http_api.app import create_app
    from chunav.http_api.callers import Service
    from chunav.stopping import until_stopped
    from chunav_dashboard.gate.exposure import expose
    from chunav_dashboard.gate.listening import listen
    from chunav_store.database import Database

    campaign = options.open_campaign(campaign_file)
    exposure = expose(host, allow_host or (), accounts=accounts)

    def announce() -> None:
        say(f"API: {exposure.url(port)}/docs (Ctrl+C stops it)")
        if exposure.accounts:
            say("Requests need a token, from `chunav token add NAME`.")

    database = Database(db, must_exist=True)
    app = create_app(Service(database, campaign, tokens=exposure.accounts))
    with until_stopped(), closing(database):
        listen(app, exposure, port, when_bound=announce)
