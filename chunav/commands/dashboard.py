"""`chunav dashboard`."""

from datetime import timedelta

from chunav import options, server_options


def dashboard(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = 8501,
    host: server_options.Host = "127.0.0.1",
    allow_host: server_options.AllowHost = None,
    accounts: server_options.Accounts = False,
    sign_in_hours: server_options.SignInHours = server_options.SIGN_IN_HOURS,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Serve the dashboard."""
    from chunav.stopping import until_stopped
    from chunav_dashboard.gate.exposure import expose
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_store.database import Database

    campaign = options.open_campaign(campaign_file)
    exposure = expose(host, allow_host or (), accounts=accounts)
    check_port(host, port)
    site = Site(Database(db), campaign, accounts=accounts)
    server_options.announce(exposure, port, site.database)
    lasts = timedelta(hours=sign_in_hours)
    with until_stopped():
        serve(site, host, port, names=allow_host or (), sign_in_lasts=lasts)
