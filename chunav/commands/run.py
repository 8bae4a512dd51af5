"""`chunav run`."""

from contextlib import closing

from chunav import options
from chunav.terminal import say


def run(
    files: options.Files,
    db: options.Db = options.DEFAULT_DB,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    campaign_file: options.CampaignFile = None,
) -> None:
    """Put files through the whole pipeline, then exit."""
    from chunav.reading import Reading
    from chunav_classifier import load_model
    from chunav_core.campaign import find_zone
    from chunav_store.database import Database
    from chunav_stream.local import run_to_end
    from chunav_stream.pipeline import Pipeline
    from chunav_stream.tally import Tally

    campaign = options.open_campaign(campaign_file)
    reading = Reading(files, find_zone(timezone or campaign.timezone), date_order)
    with closing(Database(db)) as database:
        classifier = load_model(model or campaign.model, every_member=every_member)
        pipeline = Pipeline(database, campaign, classifier, keep_all=no_filter)
        total = Tally()
        try:
            for tally in run_to_end(pipeline, reading.posts()):
                total += tally
        finally:
            total.rejected = reading.rejected
            say(str(total))
    reading.finish()
