"""`chunav ingest`."""

from contextlib import closing

from chunav import options
from chunav.terminal import say


def ingest(
    files: options.Files,
    broker: options.Broker = None,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Send files of posts to Kafka, for the workers."""
    from chunav.reading import Reading
    from chunav_core.campaign import find_zone
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.producer import Producer

    campaign = options.open_campaign(campaign_file)
    reading = Reading(files, find_zone(timezone or campaign.timezone), date_order)
    with closing(Producer(BrokerSettings.from_environment(broker))) as producer:
        producer.send_posts(reading.posts())
    sent, rejected = reading.accepted, reading.rejected
    say(f"read {sent + rejected}, sent {sent}, rejected {rejected}")
    reading.finish()
