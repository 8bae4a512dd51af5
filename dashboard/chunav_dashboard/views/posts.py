"""Posts: search, filter, read, export and file as evidence."""

from typing import Any

import streamlit as st
from msgspec.structs import asdict, replace

from chunav_core.errors import ChunavError
from chunav_core.search import MAX_SEARCH
from chunav_core.verdict import SEVERITIES
from chunav_dashboard import charts, markup, timelines
from chunav_dashboard.access import current_visitor, shows_handles
from chunav_dashboard.downloads import MOST_EXPORTED, file_evidence, offer_export
from chunav_dashboard.filter_bar import heading, removable
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import bound, number, picked, put
from chunav_dashboard.post_card import card, post_card
from chunav_dashboard.server import Site
from chunav_dashboard.wording import count
from chunav_store.alerts.incidents import get_incident
from chunav_store.database import Database
from chunav_store.questions.copies import find_message, spread
from chunav_store.questions.listing import count_posts, find_posts
from chunav_store.questions.narrowing import Narrowed, volumes
from chunav_store.questions.selection import Selection
from chunav_store.questions.snapshot import snapshot

_KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "all": ("All posts", {}),
    "flagged": ("Flagged", {"flagged": True}),
    "identity": ("Identity hate", {"identity_hate": True}),
    "political": ("Political or personal attack", {"not_identity_hate": True}),
    "fake": ("Resembles a fake narrative", {"fake": True}),
    "clean": ("Not flagged", {"not_flagged": True}),
}
_OWN_FILTERS = ("q", "show", "severity", "message", "incident", "alarm", "copies")
_PAGE, _LAST_PAGE = 15, 200
_MOST_COUNTED = 20_000  # when the posts themselves must be read


def draw(site: Site) -> None:
    if not (filters := heading(site, "Posts")):
        return
    selection, grouped = _controls(filters), not picked("copies", ("", "apart"), "")
    with snapshot(site.database) as frozen:
        counts = volumes(frozen, selection, filters.step, site.campaign.zone, _MOST_COUNTED)
        if counts == {}:
            st.info("No posts match. Try a longer period, other words or fewer filters.")
            return
        size = sum(counts.values()) if counts else None
        extent = _extent(frozen, selection, size)
    st.html(markup.paragraph("lede", extent))
    if counts:
        own = {name: st.query_params.get(name) for name in _OWN_FILTERS}
        charts.show(timelines.volumes(filters, counts, 150, **own), "Posts over time")
    with st.container(horizontal=True, vertical_alignment="center"):
        grouping = bound("copies", grouped, lambda on: {"copies": None if on else "apart"})
        st.toggle("Group copies", **grouping)
        opened = st.toggle("Show abusive text")
        with st.popover("Export", key="export", on_change="rerun") as export:
            if export.open:
                size = size or count_posts(site.database, selection, most=MOST_EXPORTED + 1)
                offer_export(site, selection, size, grouped=grouped)
        if current_visitor().may("reviewer") and st.button("File ticked posts as evidence"):
            _file_ticked(site)
    _list(filters, selection, grouped, opened)


def _controls(filters: Filters) -> Selection:
    search, kind = st.query_params.get("q", ""), picked("show", _KINDS, "all")
    severity = picked("severity", ("", *SEVERITIES), "")
    with st.container(key="figures-search"):
        left, middle, right = st.columns([4, 2, 1.3])
    left.text_input(
        "Search",
        max_chars=MAX_SEARCH,
        placeholder='words, "a phrase", this OR that, -not · हिंदी · தமிழ்',
        **bound("q", search),
    )
    middle.selectbox("Show", _KINDS, format_func=lambda k: _KINDS[k][0], **bound("show", kind))
    right.selectbox(
        "Severity",
        ("", *SEVERITIES),
        format_func=lambda level: level.capitalize() or "Any",
        **bound("severity", severity),
    )
    fields = _KINDS[kind][1] | _behind_a_link(filters.site)
    fields.update(search=search, severity=(severity,) if severity else ())
    if fields.keys() <= set(Selection.__struct_fields__):
        return replace(filters.selection, **fields)
    return Narrowed(**asdict(filters.selection) | fields)


def _behind_a_link(site: Site) -> dict[str, Any]:
    """The filters that other pages set, each shown with a way to take it off."""
    fields: dict[str, Any] = {}
    if message := st.query_params.get("message"):
        fields["message"] = find_message(site.database, message)
        removable("Copies of one message", "message", message=None)
    if id := number("incident"):
        incident, key = get_incident(site.database, id), st.query_params.get("alarm")
        alarms = [alarm for alarm in incident.alarms if alarm.key == key]
        fields["incident"] = replace(incident, alarms=alarms or incident.alarms)
        label = f"Incident {id}" + "".join(f": {alarm.title}" for alarm in alarms)
        removable(label, "incident", incident=None, alarm=None)
    return fields


def _extent(database: Database, selection: Selection, size: int | None) -> str:
    if size is None:
        return f"Over {_MOST_COUNTED:,} posts. Narrow them down to see when they were written."
    if size > _MOST_COUNTED:
        return count(size, "post")
    found = spread(database, selection)
    accounts = f" from {count(found.authors, 'account')}" if found.authors else ""
    unknown = f" ({found.no_author:,} with no author)" if found.authors and found.no_author else ""
    return (
        f"{count(size, 'post')}{accounts}{unknown}, in {count(found.messages, 'distinct message')}"
    )


def _list(filters: Filters, selection: Selection, grouped: bool, opened: bool) -> None:
    site, page = filters.site, number("page") or 1
    if page > _LAST_PAGE:
        raise ChunavError(f"the list ends after {_LAST_PAGE} pages; narrow it, or export it")
    reviewing = current_visitor().may("reviewer")
    found = find_posts(
        site.database,
        selection,
        identities=shows_handles(),
        limit=_PAGE + 1,
        offset=(page - 1) * _PAGE,
        grouped=grouped,
    )
    for post in found[:_PAGE]:
        with card(post.seq):
            post_card(
                site, filters.names, post, opened=opened or (False if number("incident") else None)
            )
            if reviewing and not post.deleted_at:
                _tick(post.seq)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("← Newer", disabled=page == 1, on_click=put, kwargs={"page": page - 1})
        st.caption(f"Page {page}", width="content")
        is_last = len(found) <= _PAGE or page == _LAST_PAGE
        st.button("Older →", disabled=is_last, on_click=put, kwargs={"page": page + 1})


def _ticked() -> set[int]:
    return st.session_state.setdefault("ticked", set())


@st.fragment  # so that new posts do not move the list under the reader
def _tick(seq: int) -> None:
    key = f"tick-{seq}"
    st.session_state[key] = seq in _ticked()
    st.checkbox(
        "For evidence", key=key, on_change=lambda: _ticked().symmetric_difference_update({seq})
    )


def _file_ticked(site: Site) -> None:
    if not (seqs := sorted(_ticked())):
        st.toast("Tick “For evidence” on some posts first.")
        return
    file_evidence(site, seqs=seqs)
    _ticked().clear()
