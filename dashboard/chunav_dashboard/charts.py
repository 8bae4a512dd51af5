"""Plotly figures in the house style, in which every point leads to its posts."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

import plotly.graph_objects as go
import regex
import streamlit as st

from chunav_dashboard.filters import Filters
from chunav_dashboard.links import Query
from chunav_dashboard.navigation import link, page
from chunav_dashboard.plain import in_chart
from chunav_dashboard.theme import BLUE, FONT, GREY, MUTED, RULE, TEXT
from chunav_dashboard.wording import describe, percent
from chunav_store.questions.comparisons import FEW_POSTS
from chunav_store.questions.trends import Grouping, Trend

_CLICKED = "clicked-point"
_LONGEST_LABEL, _LONGEST_TAMIL_LABEL = 28, 22  # its letters are wider


class Bar(NamedTuple):
    name: str
    trend: Trend
    posts: Query


def blank(height: int) -> go.Figure:
    axis = {"fixedrange": True, "automargin": True, "gridcolor": RULE, "zeroline": False}
    clear = "rgba(0, 0, 0, 0)"
    layout = {
        "template": {},
        "height": height,
        "margin": {"l": 0, "r": 4, "t": 4, "b": 4},
        "font": {"family": FONT, "size": 13, "color": TEXT},
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "showlegend": False,
        "dragmode": False,  # or a finger on a chart could not scroll the page
        "hoverlabel": {"bgcolor": "white", "font": {"family": FONT, "color": TEXT}},
        "xaxis": axis | {"showgrid": False, "tickfont": {"color": MUTED}},
        "yaxis": axis | {"tickfont": {"color": MUTED}},
    }
    return go.Figure(layout=layout)


def pointing(points: Sequence[tuple[str, Query] | None]) -> dict[str, Any]:
    """A trace's arguments, from what each point says under the pointer and where it leads."""
    return {
        "hovertext": [point and point[0] for point in points],
        "customdata": [point and urlencode(point[1], doseq=True) for point in points],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def label(name: str) -> str:
    room = _LONGEST_TAMIL_LABEL if regex.search(r"\p{Tamil}", name) else _LONGEST_LABEL
    short = shorten(name, room, placeholder="…")
    return in_chart(short if short != "…" else f"{name[:room]}…")


def show(figure: go.Figure, title: str, posts: Query | None = None) -> None:
    """`posts` is for a link under it, which serves keyboards as a click on a point does mice."""
    key = title.lower().replace(" ", "-")

    def remember() -> None:  # before the page runs again, when the figure may have changed
        for point in st.session_state[key].selection.points:
            st.session_state[_CLICKED] = point.get("customdata")

    if clicked := st.session_state.pop(_CLICKED, None):
        st.switch_page(page("posts"), query_params=parse_qs(clicked))
    st.plotly_chart(
        figure,
        key=key,
        theme=None,
        alt=title,
        config={"displayModeBar": False},
        on_select=remember,
        selection_mode="points",
    )
    if posts is not None:
        link("See the posts", "posts", posts, key)


def ranking(
    filters: Filters,
    title: str,
    grouping: Grouping,
    found: Sequence[Trend],
    most: int = 40,
    show_only: str = "flagged",
) -> None:
    """A titled bar chart. By the interval's lower end, so that one post in two does not lead."""
    st.subheader(title, anchor=False)
    judged = [trend for trend in found if trend.judged]
    if grouping == "severity":
        judged.reverse()
    else:
        judged.sort(key=lambda t: (t.judged < FEW_POSTS, -(t.low or 0), -t.judged))
    bars = [
        Bar(filters.names.of(grouping, t.keys[grouping]), t, filters.behind(t.keys, show=show_only))
        for t in judged[:most]
    ]
    if not bars:
        st.caption("None in these posts.")
        return
    show(rate_bars(bars), title)
    if len(judged) > most:
        st.caption(f"Top {most} of {len(judged)}.")


def rate_bars(bars: Sequence[Bar]) -> go.Figure:
    """Each name stands above its bar, so that a long one fits on a phone."""
    found = [bar.trend for bar in bars]
    rows, rates = list(range(len(bars))), [trend.rate or 0 for trend in found]
    firm = [trend for trend in found if trend.judged >= FEW_POSTS] or found
    widest = max(trend.high or 0 for trend in firm) * 1.02
    figure = blank(height=10 + 42 * len(bars))
    points = pointing([(f"{label(b.name)}<br>{describe(b.trend)}", b.posts) for b in bars])
    place = {"orientation": "h", "y": rows, **points}
    figure.add_bar(x=[widest] * len(bars), width=0.24, marker_color="#efede6", **place)
    figure.add_bar(
        x=rates,
        width=0.24,
        marker_color=[BLUE if trend.judged >= FEW_POSTS else GREY for trend in found],
        error_x={
            "array": [(t.high or 0) - rate for rate, t in zip(rates, found, strict=True)],
            "arrayminus": [rate - (t.low or 0) for rate, t in zip(rates, found, strict=True)],
            "color": TEXT,
            "thickness": 1,
            "width": 3,
        },
        **place,
    )
    names = [label(bar.name) for bar in bars]
    for x, side, texts in ((0.0, "right", names), (widest, "left", list(map(_figures, found)))):
        figure.add_scatter(
            x=[x] * len(bars),
            y=[row - 0.38 for row in rows],
            text=texts,
            mode="text",
            textposition=f"middle {side}",
            textfont_size=14,
            cliponaxis=False,
            **points,
        )
    figure.update_layout(barmode="overlay")
    figure.update_xaxes(visible=False, range=[0, widest])
    return figure.update_yaxes(visible=False, range=[len(bars) - 0.7, -0.7])


def _figures(trend: Trend) -> str:
    counts = f"{trend.flagged:,} of {trend.judged:,}"
    small = f'<span style="font-size: 12px; color: {MUTED}">{counts}</span>'
    rate = percent(trend.rate) if trend.judged >= FEW_POSTS else "few"
    return f"{small}  <b>{in_chart(rate)}</b>"
