"""`chunav watch`."""

import sys
from contextlib import closing

from chunav import options
from chunav.terminal import say


def watch(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = 8501,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Follow the campaign's live sources on this machine, and serve the dashboard."""
    from chunav_classifier import load_model
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_ingest.sources.follower import open_sources
    from chunav_store.database import Database
    from chunav_stream.live import running_live
    from chunav_stream.pipeline import Pipeline

    campaign = options.open_campaign(campaign_file)
    check_port("127.0.0.1", port)
    with closing(Database(db)) as database:
        sources = open_sources(campaign, database)
        classifier = load_model(model or campaign.model, every_member=every_member)
        pipeline = Pipeline(database, campaign, classifier, keep_all=no_filter)
        say(f"Following {', '.join(source.name for source in sources)} into {database.name}.")
        say(f"Dashboard: http://127.0.0.1:{port} (Ctrl+C stops it)")
        with running_live(pipeline, sources) as tally:
            serve(Site(database, campaign), "127.0.0.1", port, open_browser=sys.stderr.isatty())
    tally.rejected += sum(source.rejected for source in sources)
    say(str(tally))
