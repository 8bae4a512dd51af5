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
            help="One or more of state, target, actor, topic, language, source, 5min, hour, day."
        ),
    ] = None,
    since: Annotated[str | None, Option(help="From this date or time.")] = None,
    until: Annotated[
        str | None, Option(help="Up to, but not including, this date or time.")
    ] = None,
    state: Annotated[Several, Option(help="Only these states, by name or code.")] = None,
    target: Annotated[Several, Option(help="Count as flagged only these targets.")] = None,
    actor: Annotated[
        Several, Option(help="Count as flagged only posts that name these, by id or alias.")
    ] = None,
    topic: Annotated[Several, Option(help="Only these topics, by number.")] = None,
    language: Annotated[Several, Option(help="Only these languages, by name or code.")] = None,
    source: Annotated[Several, Option(help="Only these sources.")] = None,
    copies: Annotated[
        bool, Option("--copies", help="Add the distinct messages and authors behind each count.")
    ] = False,
    messages: Annotated[
        int | None,
        Option(min=1, max=10_000, metavar="N", help="List the N most pasted messages instead."),
    ] = None,
    flagged: Annotated[
        bool, Option("--flagged", help="With --messages, count only flagged copies.")
    ] = False,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print flagged rates, grouped and filtered, or the most pasted messages."""
    from msgspec.structs import replace

    from chunav.questions import parse_actors, parse_groupings, parse_selection
    from chunav_core.errors import ChunavError
    from chunav_store.browse import named_actors
    from chunav_store.copies import SPREAD_MEASURES, Message, most_pasted, with_spreads
    from chunav_store.database import Database
    from chunav_store.topics import all_topics
    from chunav_store.trends import MEASURES, trends

    if messages and (by or copies):
        raise ChunavError("--messages lists messages, so it takes neither --by nor --copies")
    if flagged and not messages:
        raise ChunavError("--flagged needs --messages; a rate always shows its flagged posts")
    campaign = options.open_campaign(campaign_file)
    zone = campaign.zone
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
    if actor:
        actors = parse_actors(actor, campaign.actors, named_actors(database))
        selection = replace(selection, actor=actors)
    if messages:
        pasted = most_pasted(database, selection, messages, flagged=flagged)
        rows = [m._asdict() | {"first_at": m.first_at.astimezone(zone)} for m in pasted]
        print_rows(Message._fields, rows, format)
        return

    found = trends(database, groupings, selection, zone)
    rows = [trend.as_row() for trend in found]
    columns = [*groupings, *MEASURES, *(["mentions"] if actor or "actor" in groupings else [])]
    if copies:
        rows = with_spreads(database, found, selection, zone)
        columns += SPREAD_MEASURES
    if format == "table" and "topic" in groupings:
        labels = {t.id: t.name or " ".join(t.words[:6]) for t in all_topics(database)}
        rows = [row | {"words": labels.get(row["topic"], "")} for row in rows]
        columns.append("words")
    print_rows(columns, rows, format)
