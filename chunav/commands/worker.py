"""`chunav worker`."""

from chunav import monitor_options, options
from chunav.terminal import say


def worker(
    broker: options.Broker = None,
    db: options.Db = options.DEFAULT_DB,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    campaign_file: options.CampaignFile = None,
    metrics_port: monitor_options.Port = None,
    metrics_host: monitor_options.Host = "127.0.0.1",
) -> None:
    """Classify and store posts from Kafka until stopped."""
    from chunav.stopping import until_stopped
    from chunav_classifier import load_model
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_store.database import Database
    from chunav_stream.guarded import GuardedPipeline
    from chunav_stream.kafka.worker import Worker
    from chunav_stream.monitoring.monitor import Monitor

    campaign = options.open_campaign(campaign_file)
    settings = BrokerSettings.from_environment(broker)
    monitor = Monitor(metrics_host, metrics_port)
    database = Database(db)
    classifier = load_model(model or campaign.model, every_member=every_member)
    pipeline = GuardedPipeline(database, campaign, classifier, keep_all=no_filter)
    with until_stopped(lambda: pipeline.tally) as stopping:
        consumer = Worker(pipeline, settings, stopping)
        monitor.follow(database, settings, pulses=[consumer.pulse])
        say(f"Reading {settings.topic} into {database.name} with {classifier.version}.")
        consumer.run()
