"""A corrected rate in words, so that every place that shows one says the same of it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from chunav_core.language import LANGUAGE_NAMES
from chunav_core.states import STATES
from chunav_store.database import Database
from chunav_store.questions.trends import trends
from chunav_store.review.audits import Audit, CorrectedRate, changed_flags


def scope(audit: Audit, zone: ZoneInfo) -> str:
    """Which posts it is of."""
    chosen = audit.selection
    parts = (
        chosen.since and f"from {_local(chosen.since, zone)}",
        chosen.until and f"before {_local(chosen.until, zone)}",
        " or ".join(STATES.get(code, code) for code in chosen.state),
        " or ".join(LANGUAGE_NAMES.get(code, code) for code in chosen.language),
        " or ".join(chosen.source),
        " or ".join(f"topic {id}" for id in chosen.topic),
        chosen.search and f"matching “{chosen.search}”",
        chosen.message and "copies of one message",
        f"as stored on {_local(audit.drawn_at, zone)}",
    )
    return ", ".join(part for part in parts if isinstance(part, str) and part)


def statement(database: Database, found: CorrectedRate, zone: ZoneInfo) -> list[str]:
    """Sentences to quote, for a rate over all of an audit's languages."""
    audit, kind = found.audit, found.measure.replace("_", " ")
    posts = f"{found.judged:,} judged posts ({scope(audit, zone)})"
    if found.rate is None:
        return [
            f"Audit {audit.id} of {posts} has no rate yet: {found.reviewed:,} of its "
            f"{found.drawn:,} posts are reviewed, and it needs one from each of its "
            f"{len(audit.strata)} strata."
        ]
    later = trends(database, (), audit.selection, zone)[0].judged - found.judged - audit.erased
    changed = changed_flags(database, audit)
    caveats = {
        f"Still to review: {found.waiting:,}.": found.waiting,
        f"Deleted unread, or undecided: {found.unknown:,}. The interval allows for all or none "
        f"of them being {kind}.": found.unknown,
        f"Left out, as erased before the draw: {audit.erased:,} posts, "
        f"{audit.erased_flagged:,} of them flagged.": audit.erased,
        f"Left out, as first judged after the draw: {later:,} posts.": later > 0,
        f"The flag has since changed on {changed:,} of the drawn posts, as with a new model. The "
        "estimate stands, as it rests on the readers' answers.": changed,
    }
    return [
        f"An estimated {found.rate:.1%} (95% interval {found.low:.1%} to {found.high:.1%}) of "
        f"{posts} are {kind}, by a blind review of {found.reviewed:,} drawn at random in "
        f"audit {audit.id}. At the draw, the model flagged {found.flagged_rate:.1%} of them.",
        *(caveat for caveat, applies in caveats.items() if applies),
    ]


def _local(time: datetime, zone: ZoneInfo) -> str:
    return f"{time.astimezone(zone):%d %b %Y %H:%M %Z}"
