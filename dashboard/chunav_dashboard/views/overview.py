"""Overview: what needs attention now, and the flagged rate in brief."""

from datetime import UTC, datetime

import streamlit as st

from chunav_core.post import UNDATED
from chunav_dashboard import charts, markup, timelines
from chunav_dashboard.figures import rate_figure, show_figures
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters, known_sources, read_filters
from chunav_dashboard.incident_rows import health, incident_row, most_urgent_first, troubles
from chunav_dashboard.navigation import REFRESH_SECONDS, explaining_trouble, link
from chunav_dashboard.server import Site
from chunav_dashboard.state_report import StateReport
from chunav_dashboard.theme import ORANGE
from chunav_dashboard.tile_map import tile_map
from chunav_dashboard.wording import METHOD, count, interval, percent, when
from chunav_store.alerts.incidents import list_incidents
from chunav_store.alerts.vitals import read_vitals
from chunav_store.questions.trends import Grouping, Trend

_MOST_LISTED, _MOST_BARS = 4, 6
_IN_BRIEF: tuple[Grouping, ...] = ("state", "target", "topic")


def draw(site: Site) -> None:
    _live(site, heading(site, "Overview"))  # the filters stay still while someone sets them


@st.fragment(run_every=REFRESH_SECONDS)
def _live(site: Site, drawn: Filters | None) -> None:
    with explaining_trouble():
        filters = read_filters(site)
        if (filters and [filters.period]) != (drawn and [drawn.period]):
            st.rerun()  # the first posts have come, or the first for a day
        if filters:
            _report(filters)
        else:
            _feeds(site)


def _report(filters: Filters) -> None:
    ([total], [identity], [other]), states = filters.kinds(), StateReport(filters)
    _headline(total, identity, other)
    left, right = st.columns([6, 5], gap="large")
    with left:
        _attention(filters, states)
    with right:
        against = bool(states.compared.states)
        st.subheader("Each state against its normal" if against else "The states", anchor=False)
        st.html(tile_map(states.marks(against_normal=against), states.key(against_normal=against)))
        markup.note(states.unplaced)
    if not total.judged:
        st.info("No judged posts match. Try a longer period, or fewer filters.")
        return
    st.subheader("Flagged rate over time", anchor=False)
    kinds = filters.kinds(filters.step)
    lines = (
        timelines.Line("All flagged", kinds.flagged),
        timelines.Line("Identity hate", kinds.identity, ORANGE, "identity"),
    )
    charts.show(timelines.rates(filters, *lines), "Over time", filters.behind(show="flagged"))
    if UNDATED in known_sources(filters.site):
        markup.note("Some posts came with no date. They stand at the time of their import.")
    for column, grouping in zip(st.columns(3, gap="large"), _IN_BRIEF, strict=True):
        with column:
            found = states.trends if grouping == "state" else filters.trends(grouping)
            charts.ranking(filters, f"By {grouping}", grouping, found, _MOST_BARS)
            link(f"More on {grouping}s", f"{grouping}s", filters.query, grouping)
    markup.note(METHOD)


def _headline(total: Trend, identity: Trend, other: Trend) -> None:
    within = f"95% interval {interval(total.low, total.high)}" if total.judged else "None judged"
    show_figures(
        [
            ("Flagged rate", percent(total.rate), within),
            ("Flagged posts", f"{total.flagged:,}", f"of {total.judged:,} judged"),
            rate_figure("Identity hate", identity),
            rate_figure("Political or personal attack", other),
            ("Posts", f"{total.posts:,}", f"{total.posts - total.judged:,} in other languages"),
        ]
    )


def _attention(filters: Filters, states: StateReport) -> None:
    site = filters.site
    st.subheader("Needs attention now", anchor=False)
    incidents = most_urgent_first(list_incidents(site.database))
    rows = (incident_row(site, incident) for incident in incidents[:_MOST_LISTED])
    markup.rows(rows, "No incident is open.")
    if len(incidents) > _MOST_LISTED:
        link(f"All {count(len(incidents), 'incident')}", "incidents", filters.query, "incidents")
    _feeds(site, filters.newest)
    st.subheader("Worse than normal", anchor=False)
    worse = states.worse()
    markup.rows(worse[:_MOST_LISTED], states.calm)
    if len(worse) > _MOST_LISTED:
        link(f"All {count(len(worse), 'state')}", "states", filters.query, "worse")


def _feeds(site: Site, newest: datetime | None = None) -> None:
    vitals = read_vitals(site.database, site.campaign.alerts, datetime.now(UTC))
    badge = markup.chip("Check", "warm") if troubles(vitals) else markup.chip("Live", "cool")
    said = health(vitals) + (f" Newest post: about {when(site, newest)}." if newest else "")
    markup.rows([markup.row("feeds", "Feed health", said, badge)], "")
