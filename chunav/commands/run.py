"""`chunav run`."""

from contextlib import closing

from chunav import file_options, options
from chunav.terminal import count_progress, say


def run(
    files: file_options.Files,
    db: options.Db = options.DEFAULT_DB,
    model: options.Model = None,
    every_member: options.EveryMember = False,
    no_filter: options.NoFilter = False,
    timezone: file_options.Timezone = None,
    date_order: file_options.DateOrder = None,
    columns: file_options.Columns = None,
    rejects: file_options.Rejects = None,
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
    zone = find_zone(timezone or campaign.timezone)
    reading = Reading(files, zone, date_order, columns, rejects)
    with closing(Database(db)) as database:
        classifier = load_model(model or campaign.model, every_member=every_member)
        pipeline = Pipeline(database, campaign, classifier, keep_all=no_filter)
        total = Tally()
        try:
            with count_progress("posts") as show:
                for tally in run_to_end(pipeline, reading.posts()):
                    total += tally
                    show(total.read, reading.accepted)
        finally:
            total.rejected = reading.rejected
            say(str(total))
    reading.finish()
