"""States: the map, who is worse than normal, and each state by target and by topic."""

from pathlib import Path

import streamlit as st

from chunav_core.errors import ChunavError
from chunav_dashboard import charts, markup, shades
from chunav_dashboard.choropleth import Ring, choropleth, read_outlines
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.links import choice
from chunav_dashboard.matrix import state_by
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_dashboard.state_report import StateReport
from chunav_dashboard.tile_map import tile_map
from chunav_dashboard.wording import METHOD

_COLOURS = {"normal": "Against its normal", "rate": "Flagged rate"}
_SHAPES = {"borders": "Borders", "tiles": "Tiles"}


def draw(site: Site) -> None:
    if not (filters := heading(site, "States")):
        return
    states = StateReport(filters)
    if not states.trends:
        st.info("No posts match. Try a longer period, or fewer filters.")
        return
    left, right = st.columns([6, 5], gap="large")
    with left:
        _map(site, states)
    with right:
        st.subheader("Worse than normal", anchor=False)
        markup.rows(states.worse(), states.calm)
        markup.note(states.basis)
        charts.ranking(filters, "Flagged rate by state", "state", states.trends, 10)
    state_by(filters, "target")
    state_by(filters, "topic")
    markup.note(METHOD)


def _map(site: Site, states: StateReport) -> None:
    st.subheader("Map", anchor=False)
    outlines = _outlines(site.campaign.election.geojson)
    with st.container(horizontal=True):
        colour = choice("colour", _COLOURS, "normal" if states.compared.states else "rate")
        shape = choice("map", _SHAPES, "borders") if outlines else "tiles"
    against = colour == "normal"
    marks, key = states.marks(against_normal=against), states.key(against_normal=against)
    if shape == "tiles":
        st.html(tile_map(marks, key))
    else:
        charts.show(choropleth(outlines, marks), "Map of states")
        st.html(shades.key(key))
    markup.note(states.unplaced)


def _outlines(path: str) -> dict[str, list[Ring]]:
    try:
        return _read_once(path) if path else {}
    except ChunavError as error:
        st.warning(in_markdown(f"Showing tiles only: {error}."))
        return {}


@st.cache_resource(show_spinner=False)
def _read_once(path: str) -> dict[str, list[Ring]]:
    return read_outlines(Path(path).expanduser())
