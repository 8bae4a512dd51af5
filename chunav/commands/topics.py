"""`chunav topics`."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chunav import file_options, options
from chunav import filter_options as only
from chunav_core.errors import ChunavError


def topics(
    files: Annotated[
        list[Path] | None,
        Argument(help="Look at these files, not at the database.", metavar="[FILE...]"),
    ] = None,
    words: Annotated[int, Option(min=1, max=50, help="How many top words to show.")] = 20,
    examples: Annotated[int, Option(min=0, max=50, help="Example posts for each topic.")] = 2,
    ended: Annotated[bool, Option("--all", help="Also list topics that have ended.")] = False,
    name: Annotated[
        list[str] | None, Option(metavar="NUMBER=NAME", help="Name a topic. Repeatable.")
    ] = None,
    sweep: Annotated[
        bool, Option("--sweep", help="Score each number of topics by coherence and overlap.")
    ] = False,
    tfidf: Annotated[bool, Option("--tfidf", help="Show each class's top TF-IDF words.")] = False,
    labels: Annotated[
        bool, Option("--labels", help="For --tfidf, use FILE's labels, not the model's verdicts.")
    ] = False,
    rising: Annotated[bool, Option("--rising", help="Show rising terms and hashtags.")] = False,
    hours: Annotated[int, Option(min=1, max=8_760, help="What --rising takes as now.")] = 1,
    count: Annotated[
        int | None, Option(min=2, max=100, help="Topics to find in FILE, or the most to sweep.")
    ] = None,
    since: only.Since = None,
    until: only.Until = None,
    state: only.State = None,
    language: only.Language = None,
    db: options.Db = options.DEFAULT_DB,
    model: options.Model = None,
    timezone: file_options.Timezone = None,
    date_order: file_options.DateOrder = None,
    columns: file_options.Columns = None,
    rejects: file_options.Rejects = None,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Show topics with their top words and example posts, name them, or look at the wording."""
    from msgspec.structs import replace

    from chunav import topic_views as views
    from chunav.questions import parse_selection
    from chunav_core.campaign import find_zone
    from chunav_core.keywords import keywords
    from chunav_store.database import Database
    from chunav_store.questions.wording import class_keywords

    if sum((bool(name), sweep, tfidf, rising)) > 1:
        raise ChunavError("choose one of --name, --sweep, --tfidf and --rising")
    if name and files:
        raise ChunavError("a file's topics are not kept; `chunav run` it, then name them")
    if count and not (files or sweep):
        raise ChunavError(
            "--count needs FILE or --sweep; the database follows the campaign's count"
        )
    if labels:
        if not (files and tfidf):
            raise ChunavError("--labels needs --tfidf and a labelled FILE")
        views.show_keywords(keywords(views.labelled_posts(files), words), format)
        return
    campaign = options.open_campaign(campaign_file)
    zone = find_zone(timezone or campaign.timezone)
    selection = parse_selection(since, until, {"state": state, "language": language}, zone)
    if files:
        from chunav.reading import Reading

        settings = replace(campaign.topics, count=count or campaign.topics.count)
        campaign = replace(campaign, topics=settings, model=model or campaign.model)
        source = views.scratch_database(
            Reading(files, zone, date_order, columns, rejects), campaign
        )
    with source if files else closing(Database(db, must_exist=True)) as database:
        if name:
            views.give_names(database, name)
        elif sweep:
            views.show_sweep(database, selection, count or 24, format)
        elif tfidf:
            views.show_keywords(class_keywords(database, selection, words), format)
        elif rising:
            views.show_rising(database, selection, timedelta(hours=hours), words, format)
        else:
            views.show_topics(database, selection, words, examples, ended, format)
