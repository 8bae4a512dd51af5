"""`chunav query`."""

from typing import Annotated

from typer import Option

from chunav import filter_options as only
from chunav import options
from chunav.output import print_rows

_POSTS_IN_A_TABLE = ("created_at", "author", "state", "hate", "target", "copies", "url", "text")


def query(
    by: Annotated[
        only.Several,
        Option(help="state, target, severity, actor, topic, language, source, 5min, hour or day."),
    ] = None,
    since: only.Since = None,
    until: only.Until = None,
    state: only.State = None,
    topic: only.Topic = None,
    language: only.Language = None,
    source: only.Source = None,
    search: only.Search = "",
    message: only.Message = "",
    target: only.Target = None,
    actor: only.Actor = None,
    severity: only.Severity = None,
    identity_hate: only.IdentityHate = False,
    fake: only.Fake = False,
    flagged: only.Flagged = False,
    copies: Annotated[
        bool, Option("--copies", help="Add the distinct messages and authors behind each count.")
    ] = False,
    messages: Annotated[
        int | None,
        Option(min=1, max=10_000, metavar="N", help="List the N most pasted messages instead."),
    ] = None,
    posts: Annotated[
        int | None, Option(min=1, max=10_000, metavar="N", help="List the N newest posts instead.")
    ] = None,
    grouped: only.Grouped = False,
    identities: only.Identities = False,
    db: options.Db = options.DEFAULT_DB,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print flagged rates, grouped and filtered, or list posts or the most pasted messages.

    In a rate, --target, --actor, --severity, --identity-hate and --fake choose what counts as
    flagged, and leave the judged posts whole.
    """
    given = locals()
    from chunav.answers import Filters, Question
    from chunav.questions import parse_groupings
    from chunav_core.errors import ChunavError
    from chunav_store.topics import all_topics

    if posts and messages:
        raise ChunavError("give --posts or --messages, not both")
    if (posts or messages) and (by or copies):
        raise ChunavError("a list of posts or messages takes neither --by nor --copies")
    if grouped and not posts:
        raise ChunavError("--grouped needs --posts; for a rate, --copies counts the messages")
    groupings = parse_groupings(by)
    filters = {name: given[name] for name in Filters.__annotations__}
    with Question.asked(db, campaign_file, filters) as question:
        if messages:
            columns, rows = question.messages(messages, identities=identities)
        elif posts:
            columns, rows = question.posts(posts, identities=identities, grouped=grouped)
            if format == "table":
                columns = [column for column in _POSTS_IN_A_TABLE if column in columns]
        else:
            columns, rows = question.rates(groupings, copies=copies)
            if format == "table" and "topic" in groupings:
                topics = all_topics(question.database)
                labels = {t.id: t.name or " ".join(t.words[:6]) for t in topics}
                rows = [row | {"words": labels.get(row["topic"], "")} for row in rows]
                columns.append("words")
    print_rows(columns, rows, format)
