"""Charts over time: in the campaign's zone, with polling days marked and gaps left as gaps."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from chunav_core.states import STATES
from chunav_dashboard import shades
from chunav_dashboard.charts import blank, label, pointing
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import Query
from chunav_dashboard.plain import in_chart
from chunav_dashboard.theme import BLUE, MUTED, RULE
from chunav_dashboard.wording import count, describe
from chunav_store.questions.comparisons import FEW_POSTS
from chunav_store.questions.groups import PERIODS
from chunav_store.questions.trends import Trend

_MOST_NAMED = 3  # states on one polling day


class Line(NamedTuple):
    name: str
    trends: Sequence[Trend]
    colour: str = BLUE
    show: str = "flagged"  # the kind of post that it counts


def rates(filters: Filters, *lines: Line, height: int = 300) -> go.Figure:
    """Each within its interval. A period with no judged post is a gap, not a zero."""
    figure, step = _over_time(filters, height), filters.step
    for line in lines:
        runs = _unbroken_runs(filters, line.trends)
        band: list[tuple[Any, Any]] = []
        for run in runs:
            band += [(_clock(t.keys[step]), t.high) for t in run]
            band += [(_clock(t.keys[step]), t.low) for t in reversed(run)] + [(None, None)]
        tint = "rgba({}, {}, {}, 0.14)".format(*hex_to_rgb(line.colour))
        figure.add_scatter(
            x=[at for at, _ in band],
            y=[share for _, share in band],
            mode="lines",
            fill="toself",
            fillcolor=tint,
            line={"color": tint, "width": 1},
            hoverinfo="skip",
            showlegend=False,
        )
        points = [trend for run in runs for trend in (*run, None)]
        figure.add_scatter(
            name=line.name,
            x=[t and _clock(t.keys[step]) for t in points],
            y=[t and t.rate for t in points],
            mode="lines+markers",
            line={"color": line.colour, "width": 2},
            marker={
                "size": 6 if len(points) < 100 else 3,
                "color": [line.colour if t and t.judged >= FEW_POSTS else "white" for t in points],
                "line": {"color": line.colour, "width": 1},
            },
            **pointing([t and _point(filters, t, line.name, line.show) for t in points]),
        )
    every = [trend for line in lines for trend in line.trends if trend.judged]
    top = max((t.high if t.judged >= FEW_POSTS else t.rate) or 0 for t in every) if every else 0
    figure.update_layout(showlegend=len(lines) > 1)
    return figure.update_yaxes(tickformat=".1~%", range=[0, 1.08 * top or 0.1])


def volumes(
    filters: Filters, counts: Mapping[date | datetime, int], height: int = 200, **more: object
) -> go.Figure:
    """`more` goes into the query of every bar."""
    step, figure = filters.step, _over_time(filters, height)
    points = [
        (f"{_period(at)}<br>{count(n, 'post')}", filters.behind({step: at}, **more))
        for at, n in counts.items()
    ]
    figure.add_bar(
        x=list(map(_clock, counts)),
        y=list(counts.values()),
        width=900 * PERIODS[step],  # milliseconds
        offset=0,
        marker={"color": BLUE, "line": {"color": BLUE, "width": 0.5}},
        **pointing(points),
    )
    few = max(counts.values(), default=0) < 6
    return figure.update_yaxes(tickformat=",d", rangemode="tozero", dtick=1 if few else None)


def bubbles(filters: Filters, topics: Sequence[int], found: Sequence[Trend]) -> go.Figure:
    """A row for each topic. A circle's area is its posts, and its colour their flagged rate."""
    step, rows = filters.step, {topic: row for row, topic in enumerate(topics)}
    shown = [trend for trend in found if trend.keys["topic"] in rows]
    names = {topic: label(filters.names.of("topic", topic)) for topic in topics}
    figure = _over_time(filters, 85 + 44 * len(topics))
    figure.add_scatter(
        x=[_clock(t.keys[step]) for t in shown],
        y=[rows[t.keys["topic"]] for t in shown],
        mode="markers",
        marker={
            "size": [t.posts for t in shown],
            "sizemode": "area",
            "sizeref": 2 * max((t.posts for t in shown), default=1) / 24**2,
            "sizemin": 1,
            "color": [shades.by_rate(t).fill for t in shown],
            "opacity": 1,
            "line": {"color": MUTED, "width": 0.7},
        },
        **pointing([_point(filters, t, names[t.keys["topic"]], "all") for t in shown]),
    )
    for topic, row in rows.items():
        place = {"xref": "paper", "x": 0, "y": row - 0.48, "xanchor": "left"}
        figure.add_annotation(text=names[topic], showarrow=False, **place)
    return figure.update_yaxes(visible=False, range=[len(topics) - 0.6, -1.2])


def _over_time(filters: Filters, height: int) -> go.Figure:
    campaign, figure = filters.site.campaign, blank(height)
    start, end = (_clock(at.astimezone(campaign.zone)) for at in (filters.start, filters.end))
    pad = timedelta(seconds=PERIODS[filters.step])
    for day, states in campaign.election.voting(filters.selection.state).items():
        opens, closes = (
            max(_clock(day), start - pad),
            min(_clock(day + timedelta(1)), end + pad),
        )
        if opens < closes:
            named = [STATES[state] if len(states) == 1 else state[3:] for state in states]
            where = ", ".join(named) if len(named) <= _MOST_NAMED else f"{len(named)} states"
            top = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line_width": 0}
            figure.add_shape(x0=opens, x1=closes, fillcolor="rgba(200, 180, 110, 0.16)", **top)
            is_narrow = (closes - opens) < (end - start) / 8
            figure.add_annotation(
                text=f"Polling day: {where}",
                font={"size": 12, "color": MUTED},
                textangle=-90 if is_narrow else 0,
                showarrow=False,
                x=closes,
                xanchor="right",
                yref="paper",
                y=1,
                yanchor="top",
            )
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False}
    figure.update_layout(legend=legend)
    return figure.update_xaxes(
        type="date",
        range=[start - pad, end + pad / 2],
        showline=True,
        linecolor=RULE,
        ticks="outside",
        tickcolor=RULE,
        tickangle=0,
        tickformatstops=[
            {"dtickrange": [None, 86_399_999], "value": "%H:%M\n%-d %b"},
            {"dtickrange": [86_400_000, None], "value": "%-d %b\n%Y"},
        ],
    )


def _unbroken_runs(filters: Filters, trends: Sequence[Trend]) -> list[list[Trend]]:
    step, runs = filters.step, list[list[Trend]]()
    for trend in (trend for trend in trends if trend.judged):
        if not runs or (trend.keys[step] - runs[-1][-1].keys[step]).total_seconds() > PERIODS[step]:
            runs.append([])
        runs[-1].append(trend)
    return runs


def _point(filters: Filters, trend: Trend, name: str, show: str) -> tuple[str, Query]:
    said = f"{_period(trend.keys[filters.step])}<br>{name}: {in_chart(describe(trend))}"
    return said, filters.behind(trend.keys, show=show)


def _period(key: date | datetime) -> str:
    return f"From {key:%d %b, %H:%M}" if isinstance(key, datetime) else f"{key:%d %b %Y}"


def _clock(key: date | datetime) -> datetime:
    """Plotly draws the clock time that it is given."""
    return key.replace(tzinfo=None) if isinstance(key, datetime) else datetime.combine(key, time())
