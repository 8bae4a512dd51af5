"""The page: flagged rates over time and by state, target and topic."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from chunav_core.states import STATES
from chunav_dashboard import charts
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_store import browse
from chunav_store.database import DatabaseUnavailable
from chunav_store.selection import Selection
from chunav_store.topics import topic_words
from chunav_store.trends import Grouping, Trend, trends

_REFRESH_SECONDS = 5
_PERIODS = {
    "6 hours": timedelta(hours=6),
    "24 hours": timedelta(days=1),
    "7 days": timedelta(days=7),
    "All time": None,
}


def draw(site: Site) -> None:
    st.set_page_config(page_title="Chunav Watch", layout="wide")
    st.title(f"Chunav Watch: {in_markdown(site.campaign.name)}", anchor=False)
    if site.invented:
        st.info("These posts are invented, as are the parties, people and communities in them.")
    _live(site)


@st.fragment(run_every=_REFRESH_SECONDS)
def _live(site: Site) -> None:
    try:
        if span := browse.time_span(site.database):
            _report(site, *span)
        else:
            st.info("No posts yet. Add some with `chunav run FILE`; they will appear here.")
    except DatabaseUnavailable:
        st.error("The database is not answering, so no figures are shown. Trying again.")


def _report(site: Site, first: datetime, last: datetime) -> None:
    now, zone = datetime.now(UTC), site.campaign.zone
    left, right = st.columns(2)
    st.session_state.setdefault(
        "period", "24 hours" if now - last < timedelta(days=1) else "All time"
    )
    period = _PERIODS[left.radio("Period", list(_PERIODS), key="period", horizontal=True)]
    states = right.multiselect(
        "States",
        sorted(STATES, key=STATES.__getitem__),
        format_func=STATES.__getitem__,
        placeholder="All",
    )
    selection = Selection(since=now - period if period else None, state=tuple(states))

    def by(*groupings: Grouping) -> list[Trend]:
        return trends(site.database, groupings, selection, zone)

    def bars(title: str, grouping: Grouping, name: Callable[[Any], str]) -> None:
        _chart(title, charts.rate_bars([(name(t.keys[grouping]), t) for t in by(grouping)]))

    total = by()[0]
    _headline(total, browse.dropped_counts(site.database, selection))
    st.caption(
        f"Newest post: about {last.astimezone(zone):%d %b %Y, %H:%M}. Times are in {zone.key}."
    )
    if not total.judged:
        st.info("No judged posts match. Try a longer period or other states.")
        return
    step = _step(period or last - first)
    _chart("Flagged rate over time", charts.rate_over_time(by(step), step))
    words = topic_words(site.database)
    left, right = st.columns(2)
    with left:
        bars("By state", "state", lambda code: STATES.get(code, "No state"))
        bars("By target", "target", str.capitalize)
    with right:
        bars(
            "By topic",
            "topic",
            lambda n: f"{n}. {', '.join(words.get(n, [])[:3])}" if n else "No topic",
        )
    st.caption(
        "Flagged rate: posts that the model flags, over posts that it could judge. Bands and "
        "whiskers are 95% intervals, and do not include the model's own errors. "
        f"Grey bars rest on fewer than {charts.FEW_POSTS} posts."
    )
    with st.expander("Latest flagged posts (abusive language)"):
        for post in browse.latest_flagged(site.database, selection, 20):
            where = STATES.get(post["state"], "No state")
            st.caption(
                f"{post['created_at'].astimezone(zone):%d %b %H:%M} · {where} · {post['target']}"
            )
            st.text(post["text"])


def _headline(total: Trend, dropped: dict[str, int]) -> None:
    rate, flagged, posts, filtered = st.columns(4)
    rate.metric("Flagged rate", "none" if total.rate is None else f"{total.rate:.1%}")
    if total.judged:
        rate.caption(f"95% interval {total.low:.1%} to {total.high:.1%}")
    flagged.metric("Flagged posts", f"{total.flagged:,}")
    flagged.caption(f"of {total.judged:,} judged")
    posts.metric("Posts", f"{total.posts:,}")
    posts.caption(f"{total.posts - total.judged:,} in languages not covered")
    filtered.metric("Filtered out, all states", f"{sum(dropped.values()):,}")
    filtered.caption(", ".join(f"{n:,} {why.replace('_', ' ')}" for why, n in dropped.items()))


def _step(length: timedelta) -> Grouping:
    if length <= timedelta(hours=6):
        return "5min"
    return "hour" if length <= timedelta(days=7) else "day"


def _chart(title: str, figure: go.Figure) -> None:
    st.subheader(title, anchor=False)
    st.plotly_chart(figure, key=title, config={"displayModeBar": False})
