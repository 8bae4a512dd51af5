"""`chunav rewind`."""

from typing import Annotated

from typer import Option

from chunav import options
from chunav.terminal import say


def rewind(
    since: Annotated[
        str | None, Option(help="Only records sent from this date or time. Default: all.")
    ] = None,
    broker: options.Broker = None,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Have the workers read Kafka again, as after restoring a backup."""
    from chunav.questions import parse_selection
    from chunav_ingest import offsets
    from chunav_ingest.broker_settings import BrokerSettings

    start = parse_selection(since, None, {}, options.open_campaign(campaign_file).zone).since
    settings = BrokerSettings.from_environment(broker)
    if records := offsets.rewind(settings, start):
        say(f"The workers will read {records:,} records of {settings.topic} again, once started.")
    else:
        say(f"Nothing moved: the workers' place in {settings.topic} is already that far back.")
