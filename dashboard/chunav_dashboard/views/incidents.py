"""Incidents: the list of them, or with `?id=N`, one."""

import streamlit as st

from chunav_dashboard import markup
from chunav_dashboard.incident_rows import incident_row, most_urgent_first
from chunav_dashboard.links import number
from chunav_dashboard.navigation import REFRESH_SECONDS, explaining_trouble
from chunav_dashboard.server import Site
from chunav_dashboard.views.incident import draw_incident
from chunav_store.alerts.incidents import get_incident, list_incidents

_MOST_PAST = 100


def draw(site: Site) -> None:
    if (id := number("id")) is None:
        st.title("Incidents", anchor=False)
        _lists(site)
    else:
        draw_incident(site, get_incident(site.database, id))


@st.fragment(run_every=REFRESH_SECONDS)
def _lists(site: Site) -> None:
    with explaining_trouble():
        st.subheader("Going on now", anchor=False)
        going_on = most_urgent_first(list_incidents(site.database))
        markup.rows(
            (incident_row(site, incident) for incident in going_on),
            "None. Spikes, calls to violence, pasted messages and dead feeds appear here while "
            "“chunav watch” or a worker runs. Feeds says whether one does.",
        )
        st.subheader("Resolved", anchor=False)
        recent = list_incidents(site.database, resolved_too=True, most=_MOST_PAST + len(going_on))
        markup.rows((incident_row(site, i) for i in recent if i.resolved_at), "None yet.")
