"""The heading of a page of figures, with the controls that change its filters."""

from datetime import date, timedelta
from functools import partial
from typing import Any

import streamlit as st

from chunav_dashboard.filters import NONE, PERIODS, Filters, known_sources, read_filters
from chunav_dashboard.links import FACETS, bound, put
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_dashboard.wording import when

_EMPTY = """**No posts yet.** They will appear here as soon as they are stored.

- To follow live sources, run `chunav init`, turn some on in the file, then run `chunav watch`.
- To load a spreadsheet or an export, run `chunav run FILE`.
- To look around with invented posts, run `chunav demo`."""
_MOST_SHOWN = 40  # characters of a filter in force
_DAY = timedelta(days=1)


def heading(site: Site, title: str) -> Filters | None:
    """None if the database is empty, which has then been explained."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width="stretch", key="title"):
            st.title(title, anchor=False)
        if filters := read_filters(site):
            _period(filters)
            with st.popover("Filters", key="filters"):
                _facets(filters)
                _dates(filters)
    if not filters:
        st.info(_EMPTY)
        return None
    _in_force(filters)
    return filters


def removable(label: str, key: str, **changes: object) -> None:
    short = label if len(label) <= _MOST_SHOWN else f"{label[:_MOST_SHOWN]}…"
    st.button(f"{in_markdown(short)} ✕", key=f"drop-{key}", on_click=partial(put, **changes))


def _period(filters: Filters) -> None:
    st.segmented_control(
        "Period",
        list(PERIODS),
        format_func=lambda period: PERIODS[period][0],
        label_visibility="collapsed",
        **bound("period", filters.period, lambda p: {"period": p, "since": None, "until": None}),
    )


def _facets(filters: Filters) -> None:
    for facet in FACETS:
        chosen = getattr(filters.selection, facet)
        known = known_sources(filters.site) if facet == "source" else filters.names.all_of(facet)
        names = {str(key or NONE): filters.names.of(facet, key) for key in (*known, *chosen)}
        st.multiselect(
            facet.capitalize(),
            sorted(names, key=names.__getitem__),
            format_func=partial(_distinct, names, facet),
            placeholder="All",
            **bound(facet, [str(key or NONE) for key in chosen]),
        )


def _distinct(names: dict[str, str], facet: str, key: str) -> str:
    return f"{names[key]} ({key})" if facet == "topic" else names[key]  # two may share a name


def _dates(filters: Filters) -> None:
    zone, since, until = (
        filters.site.campaign.zone,
        filters.selection.since,
        filters.selection.until,
    )
    limits: dict[str, Any] = {
        "min_value": date(1970, 1, 1),
        "max_value": date(3000, 1, 1),
        "format": "DD/MM/YYYY",
    }
    first = since.astimezone(zone).date() if since and not filters.period else None
    last = until and (until - timedelta(seconds=1)).astimezone(zone).date()
    left, right = st.columns(2)
    starting = bound("since", first, lambda day: {"since": day, "period": None})
    ending = bound("until", last, lambda day: {"until": day and day + _DAY, "period": None})
    left.date_input("First day", None, **limits, **starting)
    right.date_input("Last day", None, **limits, **ending)


def _in_force(filters: Filters) -> None:
    selection = filters.selection
    if filters.period and not any(getattr(selection, facet) for facet in FACETS):
        return
    with st.container(horizontal=True, gap="xsmall", key="in-force"):
        for name, word in (("since", "From"), ("until", "Until")):
            if not filters.period and (moment := getattr(selection, name)):
                removable(f"{word} {when(filters.site, moment)}", name, **{name: None})
        for facet in FACETS:
            for number, key in enumerate(chosen := getattr(selection, facet)):
                others = [str(other or NONE) for other in chosen if other != key]
                removable(filters.names.of(facet, key), f"{facet}-{number}", **{facet: others})
