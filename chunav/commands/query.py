"""`chunav query`."""

from typing import Annotated

from typer import Option

from chunav import options
from chunav.output import print_rows

Several = list[str] | None


def query(
    by: Annotated[
        Several,
        Option(
            help="state, target, topic, language, source, 5min, hour or day; one or several."
        ),
    ] = None,
    since: Annotated[str | None, Option(help="From this date or time.")] = None,
    until: Annotated[
        str | None, Option(help="Up to, but not including, this date or time.")
    ] = None,
    state: Annotated[Several, Option(help="Only these states, by name or code.")] = None,
    target: Annotated[Several, Option(help="Count as flagged only these targets.")] = None,
    topic: Annotated[Several, Option(help="Only these topics, by number.")] = None,
    language: Annotated[Several, Option(help="Only these languages, by name or code.")] = None,
    source: Annotated[Several, Option(help="Only these sources.")] = None,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print flagged rates, grouped and filtered."""
    from chunav.questions import parse_groupings, parse_selection
    from chunav_store.database import Database
    from chunav_store.topics import topic_words
    from chunav_store.trends import MEASURES, trends

    zone = options.open_campaign(campaign_file).zone
    groupings = parse_groupings(by)
    filters = {
        "state": state,
        "target": target,
        "topic": topic,
        "language": language,
        "source": source,
    }
    selection = parse_selection(since, until, filters, zone)
    database = Database(db, must_exist=True)
    rows = [trend.as_row() for trend in trends(database, groupings, selection, zone)]
    columns = [*groupings, *MEASURES]
    if format == "table" and "topic" in groupings:
        words = topic_words(database)
        rows = [row | {"words": " ".join(words.get(row["topic"], [])[:6])} for row in rows]
        columns.append("words")
    print_rows(columns, rows, format)
