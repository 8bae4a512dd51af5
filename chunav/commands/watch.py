"""`chunav watch`."""

import sys
from contextlib import closing

from chunav import options, server_options
from chunav.terminal import say


def watch(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = 8501,
    host: server_options.Host = "127.0.0.1",
    allow_host: server_options.AllowHost = None,
    accounts: server_options.Accounts = False,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Follow the campaign's live sources on this machine, and serve the dashboard."""
    from chunav_classifier import load_model
    from chunav_dashboard.gate.exposure import expose
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_ingest.sources.follower import open_sources
    from chunav_store.database import Database
    from chunav_stream.live import running_live
    from chunav_stream.pipeline import Pipeline

    campaign = options.open_campaign(campaign_file)
    exposure = expose(host, allow_host or (), accounts=accounts)
    check_port(host, port)
    with closing(Database(db)) as database:
        sources = open_sources(campaign, database)
        classifier = load_model(model or campaign.model, every_member=every_member)
        pipeline = Pipeline(database, campaign, classifier, keep_all=no_filter)
        say(f"Following {', '.join(source.name for source in sources)} into {database.name}.")
        server_options.announce(exposure, port, database)
        site = Site(database, campaign, accounts=accounts)
        with running_live(pipeline, sources) as tally:
            serve(site, host, port, names=allow_host or (), open_browser=sys.stderr.isatty())
    tally.rejected += sum(source.rejected for source in sources)
    say(str(tally))
