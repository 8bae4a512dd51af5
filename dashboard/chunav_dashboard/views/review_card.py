"""What the queue and the audit share: a claimed post, and the buttons that answer it."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from chunav_core.errors import ChunavError
from chunav_core.labels import Labels
from chunav_core.language import LANGUAGE_NAMES
from chunav_dashboard import markup
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_store.review.claims import Claim
from chunav_store.review.reviews import submit

DEFINITIONS = (
    "Hate: hostility or abuse aimed at a person, organisation or community. Identity hate: aimed "
    "at people for their religion, caste, ethnicity, gender or the like. Criticism, and news that "
    "reports hate, are neither."
)


def has_started(part: str) -> bool:
    """Nothing abusive is shown, and nothing is claimed, until the reviewer asks."""
    return st.toggle("Show posts, which may be abusive", key=f"started-{part}")


def show_post(claim: Claim, site: Site) -> None:
    language = LANGUAGE_NAMES.get(claim.language, claim.language)
    until = f"{claim.expires_at.astimezone(site.campaign.zone):%H:%M}"
    # Its number would let an auditor look up the verdict.
    number = "" if claim.audit else f"Post {claim.seq} · "
    markup.note(f"{number}{language} · yours until {until}")
    st.html(markup.paragraph("text", claim.text))


def key_of(claim: Claim, name: str) -> str:
    """A widget belongs to one post, so that a second click cannot answer the next one."""
    return f"{name}-{claim.audit}-{claim.seq}-{claim.edited_at}"


def answer_buttons(claim: Claim, site: Site, answers: Mapping[str, Labels]) -> None:
    for name, labels in answers.items():
        st.button(
            name,
            key=key_of(claim, name),
            type="primary" if name == "Confirm" else "secondary",
            on_click=partial(attempt, partial(save, claim, site, labels)),
        )


def save(claim: Claim, site: Site, labels: Labels) -> None:
    submit(site.database, claim, labels, st.session_state.get(key_of(claim, "note"), ""))
    st.session_state.pop("reopened", None)


def attempt(action: Callable[[], object]) -> None:
    """For a callback, which cannot draw: `show_outcome` tells of a failure."""
    try:
        action()
    except ChunavError as error:
        st.session_state["review-failure"] = str(error)


def show_outcome() -> None:
    if failure := st.session_state.pop("review-failure", None):
        st.warning(in_markdown(failure))
