"""Plotly figures of flagged rates, each with its interval and both counts."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

import plotly.graph_objects as go

from chunav_dashboard.plain import in_chart
from chunav_store.trends import Grouping, Trend

_INK = "#0b5394"
_BAND = "rgba(11, 83, 148, 0.16)"
_MUTED = "#a9b4c0"
_STEPS = {"5min": timedelta(minutes=5), "hour": timedelta(hours=1), "day": timedelta(days=1)}
FEW_POSTS = 30


def describe(trend: Trend) -> str:
    if trend.rate is None:
        return f"none of {trend.posts:,} posts could be judged"
    return (
        f"{trend.rate:.1%} ({trend.low:.1%} to {trend.high:.1%}), "
        f"{trend.flagged:,} of {trend.judged:,}"
    )


def rate_over_time(trends: Sequence[Trend], step: Grouping) -> go.Figure:
    """A line within its interval. A period with no judged post is a gap, not a zero."""
    line: list[tuple[Any, ...]] = []
    band: list[tuple[Any, ...]] = []
    for run in _unbroken_runs([trend for trend in trends if trend.judged], step):
        line += [(at, trend.rate, describe(trend)) for at, trend in run] + [(None, None, None)]
        band += [(at, trend.high) for at, trend in run]
        band += [(at, trend.low) for at, trend in reversed(run)] + [(None, None)]
    figure = _figure(height=320)
    figure.add_scatter(
        x=[point[0] for point in band],
        y=[point[1] for point in band],
        fill="toself",
        fillcolor=_BAND,
        mode="lines",
        line={"color": _BAND, "width": 1},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=[point[0] for point in line],
        y=[point[1] for point in line],
        text=[point[2] for point in line],
        mode="lines+markers",
        line={"color": _INK, "width": 2},
        marker={"size": 5},
        hovertemplate="%{x}<br>%{text}<extra></extra>",
    )
    return figure.update_yaxes(tickformat=".0%", rangemode="tozero")


def rate_bars(labelled: Sequence[tuple[str, Trend]]) -> go.Figure:
    """Highest first, by the interval's lower end, so that one post in two does not lead."""
    rows = sorted(((name, t) for name, t in labelled if t.judged), key=lambda row: row[1].low or 0)
    rates = [trend.rate or 0 for _, trend in rows]
    figure = _figure(height=50 + 36 * len(rows))
    figure.add_bar(
        orientation="h",
        y=[f"{in_chart(name)}<br><sub>{t.flagged:,} of {t.judged:,}</sub>" for name, t in rows],
        x=rates,
        error_x={
            "array": [(t.high or 0) - rate for rate, (_, t) in zip(rates, rows, strict=True)],
            "arrayminus": [rate - (t.low or 0) for rate, (_, t) in zip(rates, rows, strict=True)],
            "color": "#1f2933",
            "thickness": 1,
        },
        marker_color=[_INK if trend.judged >= FEW_POSTS else _MUTED for _, trend in rows],
        hovertext=[describe(trend) for _, trend in rows],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    return figure.update_xaxes(tickformat=".0%", rangemode="tozero", showgrid=True)


def _unbroken_runs(trends: Sequence[Trend], step: Grouping) -> list[list[tuple[datetime, Trend]]]:
    runs: list[list[tuple[datetime, Trend]]] = []
    for trend in trends:
        key = trend.keys[step]
        # Plotly draws the clock time that it is given.
        at = datetime.combine(key, time()) if step == "day" else key.replace(tzinfo=None)
        if not runs or at - runs[-1][-1][0] > _STEPS[step]:
            runs.append([])
        runs[-1].append((at, trend))
    return runs


def _figure(height: int) -> go.Figure:
    margin = {"l": 0, "r": 10, "t": 10, "b": 0}
    return go.Figure(layout={"height": height, "margin": margin, "showlegend": False})
