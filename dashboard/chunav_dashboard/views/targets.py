"""Targets: whom flagged posts attack and name, how severely, and fake narratives."""

import streamlit as st

from chunav_dashboard import charts, markup, timelines
from chunav_dashboard.figures import rate_figure, show_figures
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters
from chunav_dashboard.navigation import link
from chunav_dashboard.server import Site
from chunav_dashboard.theme import BLUE, ORANGE
from chunav_dashboard.wording import METHOD

_ACTORS = {"community": "Communities named", "party": "Parties named", "leader": "Leaders named"}
_MOST_BARS = 8


def draw(site: Site) -> None:
    if not (filters := heading(site, "Targets")):
        return
    _kinds(filters)
    left, right = st.columns(2, gap="large")
    with left:
        charts.ranking(filters, "By target", "target", filters.trends("target"))
    with right:
        charts.ranking(filters, "By severity", "severity", filters.trends("severity"))
    actors, known = filters.trends("actor"), site.campaign.actors.enabled()
    for column, (kind, title) in zip(st.columns(3, gap="large"), _ACTORS.items(), strict=True):
        ids = {id for id, (its_kind, _) in known.items() if its_kind == kind}
        found = [trend for trend in actors if trend.keys["actor"] in ids]
        with column:
            charts.ranking(filters, title, "actor", found, _MOST_BARS)
    markup.note(
        "Each bar is that group's flagged posts over all judged posts. A flagged post that names "
        "someone does not always attack them."
    )
    _fakes(filters)
    markup.note(METHOD)


def _kinds(filters: Filters) -> None:
    _, [identity], [other] = filters.kinds()
    show_figures(
        [
            rate_figure("Identity hate", identity),
            rate_figure("Political or personal attack", other),
            rate_figure("Resembles a fake narrative", filters.trends(fake=True)[0]),
        ]
    )
    st.subheader("Identity hate, apart from political attack", anchor=False)
    markup.note(
        "Identity hate attacks people for their religion, caste, ethnicity or gender. The other "
        "flagged posts attack a party, a leader or someone else. A news report is neither."
    )
    _, identities, others = filters.kinds(filters.step)
    lines = (
        timelines.Line("Identity hate", identities, ORANGE, "identity"),
        timelines.Line("Political or personal attack", others, BLUE, "political"),
    )
    charts.show(timelines.rates(filters, *lines), "Kinds over time")
    with st.container(horizontal=True):
        for line in lines:
            link(line.name, "posts", filters.behind(show=line.show), line.show)


def _fakes(filters: Filters) -> None:
    left, right = st.columns([2, 1], gap="large")
    with left:
        st.subheader("Fake narratives", anchor=False)
        markup.note("Posts that resemble known fake narratives: a lead, and never a fact check.")
        found = filters.trends(filters.step, fake=True)
        line = timelines.Line("Resembles a fake narrative", found, show="fake")
        charts.show(timelines.rates(filters, line), "Fakes over time", filters.behind(show="fake"))
    with right:
        by_topic = [trend for trend in filters.trends("topic", fake=True) if trend.flagged]
        charts.ranking(filters, "Their topics", "topic", by_topic, _MOST_BARS, "fake")
