"""The filters in the address, read into a selection."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import streamlit as st
from msgspec.structs import replace

from chunav_core.errors import ChunavError
from chunav_core.states import find_state
from chunav_dashboard.links import FACETS, Query, changed, lasting_filters, picked
from chunav_dashboard.server import Site
from chunav_dashboard.wording import Names
from chunav_store.questions.browse import named_actors, time_span
from chunav_store.questions.comparisons import Kinds, split_by_kind
from chunav_store.questions.groups import PERIODS as STEPS
from chunav_store.questions.narrowing import Browsing
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import Grouping, Trend, trends
from chunav_store.writing.rollups import bucket_of

PERIODS = {
    "6h": ("6 hours", timedelta(hours=6)),
    "24h": ("24 hours", timedelta(days=1)),
    "7d": ("7 days", timedelta(days=7)),
    "all": ("All time", None),
}
NONE = "none"  # the state or topic of a post that has none
_GRAIN = timedelta(seconds=STEPS["5min"])
_MOST_VALUES = 200
_YEARS = range(1971, 3000)


@dataclass(frozen=True)
class Filters:
    """`start` and `end` are the ends of a time axis, also where the selection has none."""

    site: Site
    names: Names
    query: Query
    selection: Selection
    period: str | None  # None for chosen dates
    start: datetime
    end: datetime
    newest: datetime | None = None  # of all posts

    @property
    def step(self) -> Grouping:
        length = self.end - self.start - _GRAIN
        if length <= timedelta(hours=6):
            return "5min"
        return "hour" if length <= timedelta(days=7) else "day"

    def trends(self, *by: Grouping, **narrowing: Any) -> list[Trend]:
        selection = replace(self.selection, **narrowing)
        return trends(self.site.database, by, selection, self.site.campaign.zone)

    def kinds(self, *by: Grouping) -> Kinds:
        return split_by_kind(self.site.database, by, self.selection, self.site.campaign.zone)

    def behind(self, keys: dict[str, Any] | None = None, **more: object) -> Query:
        """The query for the posts behind a row of trends, given its keys."""
        changes: dict[str, object] = {"period": self.period}
        for name, key in (keys or {}).items():
            changes |= self._during(key, name) if name in STEPS else {name: key or NONE}
        return changed(self.query, **changes | more)

    def _during(self, key: date | datetime, step: str) -> dict[str, object]:
        zone = self.site.campaign.zone
        start = key if isinstance(key, datetime) else datetime.combine(key, time(), zone)
        end = start + timedelta(seconds=STEPS[step])
        since = max(start, self.selection.since or start).astimezone(zone)
        until = min(end, self.selection.until or end).astimezone(zone)
        return {"period": None, "since": spell(since), "until": spell(until)}


def spell(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes")


def read_filters(site: Site) -> Filters | None:
    """None if the database is empty. Raises ChunavError for a mistyped address."""
    if not (span := time_span(site.database)):
        return None
    first, last = span
    query, now = lasting_filters(), datetime.now(UTC)
    since, until = (_moment(site, name) for name in ("since", "until"))
    period = None
    if since and until and since >= until:
        raise ChunavError("the period ends before it starts")
    if not (since or until):
        period = picked("period", PERIODS, "24h" if now - last < timedelta(days=1) else "all")
        since = _rounded(now - length) if (length := PERIODS[period][1]) else None
    names = Names(site)
    facets: dict[str, Any] = {f: _values(site, names, f, query.get(f, [])) for f in FACETS}
    selection = Browsing(since=since, until=until, **facets)
    end = until or (now if since else last + _GRAIN)
    start = since or min(first, end)
    return Filters(site, names, query, selection, period, start, end, last)


@st.cache_data(ttl=60, show_spinner=False)
def known_sources(_site: Site) -> list[str]:
    found = trends(_site.database, ["source"], Selection(), _site.campaign.zone)
    return [trend.keys["source"] for trend in found]


def _moment(site: Site, name: str) -> datetime | None:
    if not (typed := st.query_params.get(name)):
        return None
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise ChunavError(f"{name} must be a time such as 2026-04-23T18:00")
    return _rounded(moment if moment.tzinfo else moment.replace(tzinfo=site.campaign.zone))


def _rounded(moment: datetime) -> datetime:
    """As a selection rounds it, so that the page names the times that were counted."""
    return datetime.fromtimestamp(bucket_of(moment), UTC)


def _values(site: Site, names: Names, facet: str, typed: list[str]) -> tuple[str | int, ...]:
    if len(typed) > _MOST_VALUES:
        raise ChunavError(f"a filter may have up to {_MOST_VALUES} values")
    return tuple(dict.fromkeys(_value(site, names, facet, text.strip()) for text in typed))


def _value(site: Site, names: Names, facet: str, typed: str) -> str | int:
    plain = typed.casefold()
    match facet:
        case "state" | "topic" if plain == NONE:
            return "" if facet == "state" else 0
        case "state" if code := find_state(typed):
            return code
        case "topic" if typed.isdecimal() and len(typed) < 10:
            return int(typed)
        case "source" if typed and typed.isprintable():
            return typed if typed in known_sources(site) else plain
        case "language" | "target" | "actor" if key := _key(names.all_of(facet), plain):
            return key
        case "actor" if plain in named_actors(site.database):  # which the campaign has since lost
            return plain
    raise ChunavError(f"there is no {facet} {typed[:40]!r}")


def _key(known: dict[str, str], plain: str) -> str | None:
    by_name = {name.casefold(): key for key, name in known.items()}
    return (by_name | {key.casefold(): key for key in known}).get(plain)
