"""`chunav worker`."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from chunav import options
from chunav.terminal import say
from chunav_core.errors import ChunavError


def worker(
    broker: options.Broker = None,
    db: options.Db = options.DEFAULT_DB,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    campaign_file: options.CampaignFile = None,
    heartbeat: Annotated[
        Path | None,
        typer.Option(envvar="CHUNAV_HEARTBEAT", help="A file to keep touching while alive."),
    ] = None,
) -> None:
    """Classify and store posts from Kafka until stopped."""
    from chunav_classifier import load_model
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_store.database import Database
    from chunav_stream.pipeline import Pipeline
    from chunav_stream.worker import Worker

    campaign = options.open_campaign(campaign_file)
    settings = BrokerSettings.from_environment(broker)
    database = Database(db)
    classifier = load_model(model or campaign.model, every_member=every_member)
    consumer = Worker(
        Pipeline(database, campaign, classifier, keep_all=no_filter), settings, heartbeat
    )
    say(f"Reading {settings.topic} into {database.name} with {classifier.version}.")
    status = 0
    try:
        consumer.run()
    except ChunavError:
        raise
    except Exception:
        logging.getLogger("chunav").exception("the worker failed; a new one resumes from Kafka")
        status = 1
    say(str(consumer.tally))
    os._exit(status)  # a thread that is stuck on an outage must not hold the process
