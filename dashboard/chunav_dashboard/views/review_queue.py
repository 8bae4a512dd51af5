"""The worst-first queue."""

from functools import partial

import streamlit as st

from chunav_core.errors import ChunavError
from chunav_core.labels import ANSWERS, Labels
from chunav_core.language import LANGUAGE_NAMES
from chunav_core.roles import Visitor
from chunav_core.states import STATES
from chunav_core.verdict import SEVERITIES, TARGETS
from chunav_dashboard import markup
from chunav_dashboard.downloads import file_evidence
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_dashboard.views import review_card as card
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.review.claims import Claim, skip
from chunav_store.review.reviews import LONGEST_NOTE, claim_worst, reopen


def draw(site: Site, visitor: Visitor) -> None:
    markup.note(
        "Calls to violence come first, then flagged posts by severity, with one copy of each "
        "message. No two reviewers get the same post. These reviews never enter the corrected rate."
    )
    spoken = trends(site.database, ("language",), Selection(), site.campaign.zone)
    left, middle, right = st.columns([2, 2, 1])
    languages = left.multiselect(
        "Languages",
        [trend.keys["language"] for trend in spoken if trend.judged],
        format_func=lambda code: LANGUAGE_NAMES.get(code, code),
        placeholder="Any",
    )
    states = middle.multiselect("States", STATES, format_func=STATES.__getitem__, placeholder="Any")
    seq = right.number_input("Or reopen a post", 1, value=None, key="reopened", placeholder="No.")
    if not card.has_started("queue"):
        return
    selection = Selection(language=tuple(languages), state=tuple(states))
    try:
        claim = (
            reopen(site.database, visitor.name, seq)
            if seq
            else claim_worst(site.database, visitor.name, selection)
        )
    except ChunavError as error:
        st.warning(in_markdown(str(error)))
        return
    if claim and claim.verdict:
        _draw_claim(claim, claim.verdict, site)
    else:
        st.success("Nothing is waiting: every such post is reviewed, claimed or skipped by you.")


def _draw_claim(claim: Claim, verdict: Labels, site: Site) -> None:
    with st.container(border=True, key="card-review"):
        card.show_post(claim, site)
        st.html(markup.chip(f"The model says: {verdict}", "warm" if verdict.hate else "plain"))
        with st.container(horizontal=True):
            card.answer_buttons(claim, site, _answers(verdict))
            skipping = partial(card.attempt, partial(skip, site.database, claim))
            st.button("Skip", key=card.key_of(claim, "skip"), on_click=skipping, type="tertiary")
    with st.expander("Correct in detail, or add a note"):
        _draw_details(claim, verdict, site)
    if st.button("File as evidence", key=card.key_of(claim, "evidence")):
        file_evidence(site, seqs=[claim.seq])
    markup.note(card.DEFINITIONS)


def _answers(verdict: Labels) -> dict[str, Labels]:
    if not verdict.hate:  # on a call to violence that the model missed, "Confirm" would mislead
        return ANSWERS
    others = {name: labels for name, labels in ANSWERS.items() if not labels.agrees_with(verdict)}
    return {"Confirm": verdict} | others


def _draw_details(claim: Claim, verdict: Labels, site: Site) -> None:
    key = partial(card.key_of, claim)
    st.checkbox("Identity hate", bool(verdict.identity_hate), key=key("identity_hate"))
    st.segmented_control("Target", TARGETS, default=verdict.target, key=key("target"))
    st.segmented_control("Severity", SEVERITIES, default=verdict.severity, key=key("severity"))
    st.checkbox("Resembles a fake narrative", bool(verdict.fake), key=key("fake"))
    st.text_input("Note, kept with any answer", max_chars=LONGEST_NOTE, key=key("note"))

    def save() -> None:
        chosen = {name: st.session_state[key(name)] for name in Labels.__struct_fields__[1:]}
        card.save(claim, site, Labels(hate=True, **chosen))

    st.button("Save as hate", key=key("save"), on_click=partial(card.attempt, save))
