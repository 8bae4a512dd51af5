"""How figures, times and groups are put into words."""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from chunav_core.language import LANGUAGE_NAMES
from chunav_core.states import STATES
from chunav_dashboard.links import FACETS
from chunav_dashboard.server import Site
from chunav_store.questions.comparisons import FEW_POSTS
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import Trend
from chunav_store.topics import topic_labels

METHOD = (
    "Flagged rate: posts that the model flags, over posts that it could judge. Bands and whiskers "
    "are 95% intervals, which leave out the model's own errors: Reports has a corrected rate. "
    f"Grey bars and hollow points rest on under {FEW_POSTS} posts. Click a chart for its posts."
)
TARGETS = {
    "individual": "Individuals",
    "organization": "Organisations",
    "community": "Communities",
    "other": "Other targets",
}


class Names:
    """What to call each group. Topics and actors are named by users: escape the result."""

    def __init__(self, site: Site) -> None:
        self._site = site

    @cached_property
    def topic(self) -> dict[int, str]:
        return topic_labels(self._site.database)

    @cached_property
    def actor(self) -> dict[str, str]:
        return {id: actor.name for id, (_, actor) in self._site.campaign.actors.enabled().items()}

    def all_of(self, grouping: str) -> dict[Any, str]:
        fixed = {"state": STATES, "target": TARGETS, "language": LANGUAGE_NAMES}
        return fixed.get(grouping) or getattr(self, grouping, {})

    def of(self, grouping: str, key: Any) -> str:
        if not key:
            return f"No {grouping}"
        plain = key.capitalize() if grouping == "severity" else str(key)
        return self.all_of(grouping).get(key, plain)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    """Something is never rounded to nothing."""
    if share is None:
        return "none"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def interval(low: float | None, high: float | None) -> str:
    return f"{percent(low)} to {percent(high)}"


def describe(trend: Trend) -> str:
    if trend.rate is None:
        return f"none of {count(trend.posts, 'post')} could be judged"
    figures = f"{percent(trend.rate)} ({interval(trend.low, trend.high)})"
    return f"{figures}, {trend.flagged:,} of {trend.judged:,}"


def when(site: Site, time: datetime, *, year: bool = False) -> str:
    dated = " %Y" if year or time.year != datetime.now(UTC).year else ""
    return time.astimezone(site.campaign.zone).strftime(f"%d %b{dated}, %H:%M %Z").lstrip("0")


def ago(time: datetime | None) -> str:
    if time is None:
        return "never"
    passed = datetime.now(UTC) - time
    for unit in ("day", "hour", "minute"):
        if (number := passed // timedelta(**{f"{unit}s": 1})) >= 2:
            return f"{count(number, unit)} ago"
    return "just now"


def scope(site: Site, names: Names, selection: Selection, latest: datetime) -> str:
    """Which posts a figure is about, if none is later than `latest`."""
    until = when(site, min(selection.until or latest, latest), year=True)
    since = f"{when(site, selection.since, year=True)} to" if selection.since else "up to"
    parts = [
        f"{facet}: {', '.join(names.of(facet, key) for key in keys)}"
        for facet in FACETS
        if (keys := getattr(selection, facet))
    ]
    return "; ".join([f"{since} {until}", *parts])
