"""What a day's brief says, from the same queries as the dashboard."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_core.language import LANGUAGE_NAMES
from chunav_core.post import EARLIEST, UNDATED
from chunav_core.states import STATES
from chunav_dashboard.wording import TARGETS
from chunav_store.alerts.incidents import list_incidents
from chunav_store.alerts.series import model_counts
from chunav_store.database import Database
from chunav_store.questions.browse import dropped_counts
from chunav_store.questions.comparisons import FEW_POSTS
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import Grouping, Trend, trends
from chunav_store.review.audit_words import statement
from chunav_store.review.audits import Audit, audit_rates, list_audits
from chunav_store.topics import topic_labels

_DAY = timedelta(days=1)
_MOST_AUDITS = 2


class Line(NamedTuple):
    """A group's rate for the day, and for the seven days before it."""

    name: str
    today: Trend
    before: Trend | None

    @property
    def change(self) -> str:
        """Said only where the two intervals do not meet."""
        if not self.before or min(self.before.judged, self.today.judged) < FEW_POSTS:
            return ""
        if (self.today.low or 0) > (self.before.high or 0):
            return "higher"
        return "lower" if (self.today.high or 0) < (self.before.low or 0) else "no clear change"


def last_day(database: Database, zone: ZoneInfo, now: datetime) -> date:
    days = trends(database, ("day",), Selection(until=_start(now.date() + _DAY, zone)), zone)
    return days[-1].keys["day"] if days else now.date()


def gather(database: Database, campaign: Campaign, day: date, now: datetime) -> dict[str, Any]:
    if not EARLIEST.date() <= day <= now.date():
        raise ChunavError(f"a brief is of a day from 2000 until today, which {day} is not")
    zone = campaign.zone
    start, end = _start(day, zone), _start(day + _DAY, zone)
    today = Selection(since=start, until=end)
    week = Selection(since=_start(day - 7 * _DAY, zone), until=start)

    def rates(by: Grouping | None, selection: Selection) -> dict[Any, Trend]:
        found = trends(database, (by,) if by else (), selection, zone)
        return {trend.keys[by] if by else None: trend for trend in found}

    def whole(name: str, **only: Any) -> Line:
        return Line(name, *(rates(None, replace(span, **only))[None] for span in (today, week)))

    def lines(by: Grouping, names: Mapping[Any, str]) -> list[Line]:
        before = rates(by, week)
        found = [
            Line(names.get(key, str(key)), trend, before.get(key))
            for key, trend in rates(by, today).items()
            if key is not None
        ]
        return sorted(found, key=lambda line: (line.change != "higher", -line.today.flagged))

    actors = {id: actor.name for id, (_, actor) in campaign.actors.enabled().items()}
    hours = {hour.hour: trend for hour, trend in rates("hour", today).items()}
    days = rates("day", Selection(since=_start(day - 13 * _DAY, zone), until=end))
    models = model_counts(database, int(start.timestamp()), int(end.timestamp()))
    voting = campaign.election.voting()
    states = lines("state", STATES)
    audits = [audit for audit in list_audits(database) if _covers(audit, start, end)]
    return {
        "overall": whole("All flagged"),
        "identity": whole("Identity hate", identity_hate=True),
        "fake": whole("Resembles a fake narrative", fake=True),
        "severe": whole("High severity", severity=("high",)),
        "hours": [(f"{hour:02}", hours.get(hour), False) for hour in range(24)],
        "empty_hours": sum(h not in hours for h in range(now.hour if now < end else 24)),
        "days": [
            (f"{past.day}", days.get(past), past in voting)
            for past in (day - n * _DAY for n in reversed(range(14)))
        ],
        "voting": [STATES[code] for code in voting.get(day, ())],
        "states": [line for line in states if line.today.judged >= FEW_POSTS],
        "small_states": [line.name for line in states if line.today.judged < FEW_POSTS],
        "placed": sum(line.today.posts for line in states),
        "targets": lines("target", TARGETS),
        "actors": [line for line in lines("actor", actors) if line.today.flagged],
        "topics": [line for line in lines("topic", topic_labels(database)) if line.today.flagged],
        "languages": [line for line in lines("language", LANGUAGE_NAMES) if line.today.judged],
        "sources": rates("source", today),
        "undated": UNDATED,
        "filtered": sum(dropped_counts(database, today).values()),
        "models": sorted({model for bucket in models.values() for model in bucket}),
        "incidents": [
            incident
            for incident in reversed(list_incidents(database, resolved_too=True))
            if incident.opened_at < end and (incident.resolved_at or now) >= start
        ],
        "audits": [
            " ".join(statement(database, audit_rates(database, audit)[0], zone))
            for audit in audits[:_MOST_AUDITS]
        ],
        "fewest": FEW_POSTS,
        "is_over": now >= end,
    }


def _covers(audit: Audit, start: datetime, end: datetime) -> bool:
    since, until = audit.selection.since or EARLIEST, audit.selection.until or audit.drawn_at
    return since < end and min(until, audit.drawn_at) > start


def _start(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone)
