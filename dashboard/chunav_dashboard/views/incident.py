"""One incident: enough to judge it on a phone in a minute, and to answer it."""

from datetime import UTC, datetime, timedelta

import streamlit as st
from msgspec.structs import replace

from chunav_core.settings.alerts import HEALTH_KINDS, PHRASE_KINDS
from chunav_dashboard import charts, markup, timelines
from chunav_dashboard.access import current_visitor, require
from chunav_dashboard.downloads import file_evidence
from chunav_dashboard.figures import rate_figure, show_figures
from chunav_dashboard.filters import Filters
from chunav_dashboard.incident_rows import figures, status_chip
from chunav_dashboard.links import Query, address, as_query
from chunav_dashboard.navigation import link
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.post_card import list_posts
from chunav_dashboard.server import Site
from chunav_dashboard.theme import MUTED, ORANGE
from chunav_dashboard.wording import Names, percent, when
from chunav_store.alerts.incidents import Alarm, Incident, acknowledge, silence
from chunav_store.alerts.normals import hourly_standings
from chunav_store.questions.comparisons import rate_of
from chunav_store.questions.narrowing import Narrowed, volumes
from chunav_store.questions.selection import Selection

_SILENCES = {"1 hour": 1, "4 hours": 4, "24 hours": 24}
_EXAMPLES, _MOST_COUNTED = 4, 100_000
_HOUR = timedelta(hours=1)


def draw_incident(site: Site, incident: Incident) -> None:
    lead = incident.lead
    st.title(in_markdown(lead.title), anchor=False)
    st.html(
        markup.chips([status_chip(incident), markup.paragraph("note", _history(site, incident))])
    )
    st.html(markup.paragraph("lede", _summary(site, lead)))
    _actions(site, incident)
    if incident.kind in HEALTH_KINDS:
        link("See every feed", "feeds", {}, "feeds")
        return
    own = Narrowed(incident=replace(incident, alarms=[lead]))
    first, second = st.columns(2, gap="large")
    chart, examples = (first, second) if incident.kind == "spike" else (second, first)
    with chart:
        if lead.judged and lead.expected is not None:
            normal = ("Its normal", percent(lead.expected / lead.judged), "at this time of day")
            show_figures([rate_figure("Flagged rate", rate_of(lead.posts, lead.judged)), normal])
            _against_normal(site, incident)
        else:
            _posts_over_time(site, incident, own)
    with examples:
        st.subheader("Examples", anchor=False)
        if incident.kind in PHRASE_KINDS:
            markup.note("A phrase raised this, whatever the model says. It may only be quoted.")
        list_posts(site, own, _EXAMPLES, opened=False)  # the model may have missed a threat
    if others := [alarm for alarm in incident.alarms if alarm is not lead]:
        st.subheader("Also part of this incident", anchor=False)
        rows = (
            markup.row(address("posts", _posts(incident, a)), a.title, figures(a)) for a in others
        )
        markup.rows(rows, "")


def _summary(site: Site, alarm: Alarm) -> str:
    parts = [
        figures(alarm),
        f"Since {when(site, alarm.since)}.",
        alarm.actors and f"Naming {', '.join(alarm.actors)}.",
        alarm.topic and f"Topic: {alarm.topic}.",
        alarm.note and f"{alarm.note.rstrip('.')}.",
    ]
    return " ".join(part for part in parts if isinstance(part, str))


def _history(site: Site, incident: Incident) -> str:
    said = [f"Incident {incident.id}, raised {when(site, incident.opened_at)}."]
    if incident.acknowledged_at:
        at = when(site, incident.acknowledged_at)
        said.append(f"Acknowledged by {incident.acknowledged_by}, {at}.")
    if incident.silenced_until and incident.is_silenced(datetime.now(UTC)):
        until = when(site, incident.silenced_until)
        said.append(f"Silenced by {incident.silenced_by} until {until}.")
    if incident.resolved_at:
        said.append(f"Resolved {when(site, incident.resolved_at)}.")
    return " ".join(said)


def _actions(site: Site, incident: Incident) -> None:
    if not current_visitor().may("reviewer"):
        markup.note("Reviewers can acknowledge it, silence it and file evidence.")
        return

    def hush(hours: int) -> None:
        silence(site.database, incident.id, require("reviewer").name, hours * _HOUR)
        st.rerun()

    with st.container(horizontal=True, gap="xsmall"):
        if not incident.acknowledged_at and st.button("Acknowledge", type="primary"):
            acknowledge(site.database, incident.id, require("reviewer").name)
            st.rerun()
        if incident.is_silenced(datetime.now(UTC)):
            if st.button("End the silence"):
                hush(0)
        elif length := st.menu_button("Silence", list(_SILENCES)):
            hush(_SILENCES[length])
        if incident.kind not in HEALTH_KINDS and st.button("File evidence"):
            file_evidence(site, incident=incident.id)


def _against_normal(site: Site, incident: Incident) -> None:
    lead, zone = incident.lead, site.campaign.zone
    start, end = lead.since - 24 * _HOUR, min(lead.latest + 6 * _HOUR, datetime.now(UTC))
    group, _, subject = lead.key.partition(":")
    series = {group: [subject]} if subject else {}
    filters = _window(site, incident, series, start, end)
    hours = hourly_standings(site.database, lead.key, start, end)
    found = [
        rate_of(hour.flagged, hour.judged)._replace(keys={"hour": hour.since.astimezone(zone)})
        for hour in hours
    ]
    show = "identity" if group == "identity" else "flagged"
    figure = timelines.rates(filters, timelines.Line("Flagged rate", found, ORANGE, show))
    normals = [
        h.expected / h.judged if h.expected is not None and h.judged else None for h in hours
    ]
    times = [trend.keys["hour"].replace(tzinfo=None) for trend in found]
    dashed = {"color": MUTED, "dash": "dash", "width": 1.5}
    figure.add_scatter(
        name="Normal", x=times, y=normals, mode="lines", line=dashed, hoverinfo="skip"
    )
    st.subheader("Hour by hour", anchor=False)
    charts.show(figure.update_layout(showlegend=True), "Hour by hour", _posts(incident, lead))


def _posts_over_time(site: Site, incident: Incident, own: Selection) -> None:
    lead = incident.lead
    start, end = min(lead.since, incident.opened_at - _HOUR), lead.latest + _HOUR / 4
    filters = _window(site, incident, _posts(incident, lead), start, end)
    counts = volumes(site.database, own, filters.step, site.campaign.zone, _MOST_COUNTED)
    st.subheader("Its posts over time", anchor=False)
    charts.show(timelines.volumes(filters, counts or {}), "Its posts", _posts(incident, lead))


def _window(
    site: Site, incident: Incident, query: Query, start: datetime, end: datetime
) -> Filters:
    return Filters(
        site, Names(site), query, Selection(state=tuple(incident.states)), None, start, end
    )


def _posts(incident: Incident, alarm: Alarm) -> Query:
    return as_query({"incident": incident.id, "alarm": alarm.key, "period": "all"})
