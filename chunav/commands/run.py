"""`chunav run`."""

import os
import signal
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from chunav import file_options, options
from chunav.terminal import count_progress, say

if TYPE_CHECKING:
    from chunav.reading import Reading
    from chunav_stream.pipeline import Pipeline
    from chunav_stream.second_process import SecondProcess

_LARGE = 1_000_000  # bytes, or about 4,000 posts; fewer do not repay a second process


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
    from chunav.stopping import until_stopped
    from chunav_core.campaign import find_zone
    from chunav_stream.second_process import SecondProcess

    campaign = options.open_campaign(campaign_file)
    zone = find_zone(timezone or campaign.timezone)
    reading = Reading(files, zone, date_order, columns, rejects)
    with until_stopped(unfinished=1), ExitStack() as stack:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        storer = None
        if reading.size > _LARGE and os.cpu_count() != 1:  # first, so that both import at once
            storer = SecondProcess("chunav_stream.second_storer:store_stretches")
            stack.callback(storer.close)

        from chunav_classifier import load_model
        from chunav_store.database import Database
        from chunav_stream.pipeline import Pipeline

        database = stack.enter_context(closing(Database(db)))
        classifier = load_model(model or campaign.model, every_member=every_member)
        _store(Pipeline(database, campaign, classifier, keep_all=no_filter), reading, storer)
        reading.finish()


def _store(pipeline: "Pipeline", reading: "Reading", storer: "SecondProcess | None") -> None:
    from chunav_stream.local import run_on_two_cores, run_to_end
    from chunav_stream.tally import Tally

    total, posts = Tally(), reading.posts()
    tallies = run_on_two_cores(pipeline, posts, storer) if storer else run_to_end(pipeline, posts)
    try:
        with closing(posts), count_progress("posts") as show:
            for tally in tallies:
                total += tally
                show(total.read, reading.accepted)
    finally:
        total.rejected = reading.rejected
        say(str(total))
