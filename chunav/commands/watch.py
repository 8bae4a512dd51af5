"""`chunav watch`."""

import sys
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial

from chunav import monitor_options, options, server_options
from chunav.terminal import say


def watch(
    db: options.Db = options.DEFAULT_DB,
    port: options.Port = 8501,
    host: server_options.Host = "127.0.0.1",
    allow_host: server_options.AllowHost = None,
    accounts: server_options.Accounts = False,
    sign_in_hours: server_options.SignInHours = server_options.SIGN_IN_HOURS,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    campaign_file: options.CampaignFile = None,
    metrics_port: monitor_options.Port = None,
    metrics_host: monitor_options.Host = "127.0.0.1",
) -> None:
    """Follow the campaign's live sources on this machine, and serve the dashboard."""
    from msgspec import structs

    from chunav.stopping import until_stopped
    from chunav_classifier import load_model
    from chunav_dashboard.gate.exposure import expose
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_ingest.sources.folder import folders
    from chunav_ingest.sources.follower import open_sources
    from chunav_store.alerts.health import forget_workers
    from chunav_store.database import Database
    from chunav_stream.failed_posts import keep_in_file, retry_kept
    from chunav_stream.guarded import GuardedPipeline
    from chunav_stream.live import running_live
    from chunav_stream.monitoring.monitor import Monitor

    campaign = options.open_campaign(campaign_file)
    campaign = structs.replace(campaign, model=model or campaign.model)  # for the dashboard too
    exposure = expose(host, allow_host or (), accounts=accounts)
    check_port(host, port)
    monitor = Monitor(metrics_host, metrics_port)
    database = Database(db)
    sources = open_sources(campaign, database)
    classifier = load_model(campaign.model, every_member=every_member)
    _, rejected = folders(campaign.sources.folder)
    set_aside = partial(keep_in_file, rejected)
    pipeline = GuardedPipeline(database, campaign, classifier, set_aside, keep_all=no_filter)
    retry_kept(rejected, pipeline)
    forget_workers(database)  # of a Kafka deployment that used this database before
    say(f"Following {', '.join(source.name for source in sources)} into {database.name}.")
    server_options.announce(exposure, port, database)
    site = Site(database, campaign, accounts=accounts)

    def summary() -> object:
        unread = sum(source.rejected for source in sources)
        return replace(pipeline.tally, rejected=pipeline.tally.rejected + unread)

    with until_stopped(summary), closing(database), running_live(pipeline, sources):
        monitor.follow(database, sources=sources)
        serve(
            site,
            host,
            port,
            names=allow_host or (),
            open_browser=sys.stderr.isatty(),
            sign_in_lasts=timedelta(hours=sign_in_hours),
        )
