"""`chunav ingest`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from chunav import file_options, monitor_options, options
from chunav.terminal import say

if TYPE_CHECKING:
    from chunav_core.campaign import Campaign
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_stream.monitoring.monitor import Monitor


def ingest(
    files: Annotated[
        list[Path] | None,
        Argument(help="Files or folders of posts. Default: the live sources.", metavar="[FILE]..."),
    ] = None,
    broker: options.Broker = None,
    db: options.Db = options.DEFAULT_DB,
    timezone: file_options.Timezone = None,
    date_order: file_options.DateOrder = None,
    columns: file_options.Columns = None,
    rejects: file_options.Rejects = None,
    campaign_file: options.CampaignFile = None,
    metrics_port: monitor_options.Port = None,
    metrics_host: monitor_options.Host = "127.0.0.1",
) -> None:
    """Send posts to Kafka: from files, or from the live sources until stopped."""
    from chunav.reading import Reading
    from chunav_core.campaign import find_zone
    from chunav_core.errors import ChunavError
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.producer import Producer

    campaign = options.open_campaign(campaign_file)
    settings = BrokerSettings.from_environment(broker)
    if not files:
        if timezone or date_order or columns or rejects:
            raise ChunavError("--timezone, --date-order, --column and --rejects need a FILE")
        from chunav_stream.monitoring.monitor import Monitor

        _ingest_live(campaign, settings, db, Monitor(metrics_host, metrics_port))
        return
    zone = find_zone(timezone or campaign.timezone)
    reading = Reading(files, zone, date_order, columns, rejects)
    with closing(Producer(settings)) as producer:
        producer.send_posts(reading.posts())
    say(_summary(reading.accepted, reading.rejected))
    reading.finish()


def _ingest_live(
    campaign: "Campaign", broker: "BrokerSettings", db: str, monitor: "Monitor"
) -> None:
    from chunav.stopping import until_stopped
    from chunav_ingest.producer import Producer
    from chunav_ingest.sources.follower import following, open_sources
    from chunav_store.database import Database
    from chunav_stream.alerts.jobs import alert_jobs
    from chunav_stream.periodic import run_jobs

    database = Database(db)
    sources = open_sources(campaign, database)
    producer = Producer(broker)

    def summary() -> str:
        return _summary(sum(s.delivered for s in sources), sum(s.rejected for s in sources))

    with until_stopped(summary) as stopping, closing(database), closing(producer):
        # Here too, so that somebody is left to say that every worker has stopped.
        run_jobs(alert_jobs(database, campaign), database, stopping)
        monitor.follow(database, broker, sources=sources)
        say(f"Following {', '.join(source.name for source in sources)} into {broker.topic}.")
        with following(sources, producer.send_posts, stopping):
            stopping.wait()


def _summary(sent: int, rejected: int) -> str:
    return f"read {sent + rejected}, sent {sent}, rejected {rejected}"
