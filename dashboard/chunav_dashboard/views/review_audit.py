"""Blind audits: drawing one, answering it, and its corrected rates."""

from datetime import UTC, datetime, time, timedelta
from functools import partial

import streamlit as st

from chunav_core.labels import ANSWERS, Labels
from chunav_core.language import LANGUAGE_NAMES
from chunav_core.roles import Visitor
from chunav_core.states import STATES
from chunav_dashboard import markup
from chunav_dashboard.server import Site
from chunav_dashboard.views import review_card as card
from chunav_store.questions.selection import Selection
from chunav_store.review.audit_words import scope, statement
from chunav_store.review.audits import (
    Audit,
    CorrectedRate,
    Measure,
    audit_rates,
    claim_blind,
    list_audits,
)
from chunav_store.review.sampling import FEWEST, MOST, draw_audit

_ANSWERS = ANSWERS | {"Cannot tell": Labels(hate=None)}
_MEASURES: dict[Measure, str] = {"hate": "Hate", "identity_hate": "Identity hate"}


def draw(site: Site, visitor: Visitor) -> None:
    markup.note(
        "Read a random sample without the model's verdict. Each answer is final, and narrows the "
        "corrected rate. You can stop at any point."
    )
    audit = _choose(site)
    with st.expander("Draw a new sample", expanded=audit is None):
        _draw_form(site, visitor)
    if audit is None:
        return
    overall, *by_language = audit_rates(site.database, audit)
    spoken = [str(rate.language) for rate in by_language]
    languages = st.multiselect(
        "Languages that you read", spoken, format_func=_name, placeholder="All"
    )
    done = overall.drawn - overall.waiting
    st.progress(done / overall.drawn, f"{done:,} of {overall.drawn:,} done")
    if not card.has_started("audit"):
        return
    if claim := claim_blind(site.database, audit.id, visitor.name, languages):
        with st.container(border=True, key="card-audit"):
            card.show_post(claim, site)
            with st.container(horizontal=True):
                card.answer_buttons(claim, site, _ANSWERS)
        markup.note(card.DEFINITIONS)
    else:
        st.success("Nothing is waiting: every such post is answered or claimed.")


def draw_rates(site: Site, visitor: Visitor) -> None:
    if (audit := _choose(site)) is None:
        st.info("A corrected rate needs an audit. Draw a sample under Blind audit, and review it.")
        return
    for measure, heading in _MEASURES.items():
        overall, *by_language = audit_rates(site.database, audit, measure)
        st.subheader(heading, anchor=False)
        first, *caveats = statement(site.database, overall, site.campaign.zone)
        st.html(markup.paragraph("lede", first))
        markup.note(" ".join(caveats))
        markup.rows(map(_line, by_language), otherwise="")


def _choose(site: Site) -> Audit | None:
    audits = {audit.id: audit for audit in list_audits(site.database)}
    if not audits:
        return None
    id = st.selectbox(
        "Audit",
        audits,
        format_func=lambda id: f"{id}: {scope(audits[id], site.campaign.zone)}",
        key="audit",
    )
    return audits[id]


def _draw_form(site: Site, visitor: Visitor) -> None:
    def start() -> None:
        days, zone = st.session_state["audit-days"], site.campaign.zone
        since, until = (
            (datetime.combine(day, time(), zone) for day in (days[0], days[-1] + timedelta(1)))
            if days
            else (None, None)
        )
        states = tuple(st.session_state["audit-states"])
        selection = Selection(since=since, until=until, state=states)
        size = st.session_state["audit-size"]
        st.session_state["audit"] = draw_audit(site.database, selection, size, visitor.name)

    today = datetime.now(UTC).astimezone(site.campaign.zone).date()
    with st.form("draw", border=False):
        st.date_input(
            "Days (all, if none)", [], "2000-01-01", today, key="audit-days", format="DD/MM/YYYY"
        )
        st.multiselect(
            "States", STATES, format_func=STATES.__getitem__, placeholder="All", key="audit-states"
        )
        st.number_input("Posts to draw", FEWEST, MOST, 1_000, 100, key="audit-size")
        st.form_submit_button("Draw", on_click=partial(card.attempt, start))


def _line(found: CorrectedRate) -> markup.Markup:
    figure = "no rate yet"
    if found.rate is not None:
        figure = f"{found.rate:.1%} ({found.low:.1%} to {found.high:.1%})"
    detail = (
        f"At the draw, the model flagged {found.flagged:,} of {found.judged:,} "
        f"({found.flagged_rate:.1%}). Reviewed: {found.reviewed:,} of {found.drawn:,}."
    )
    return markup.row(None, _name(str(found.language)), detail, markup.chip(figure, "cool"))


def _name(language: str) -> str:
    return LANGUAGE_NAMES.get(language, language)
