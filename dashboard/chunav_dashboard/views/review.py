"""Review: the worst-first queue, blind audits with their corrected rates, and the trail."""

from functools import partial

import msgspec
import streamlit as st

from chunav_core.roles import Visitor
from chunav_dashboard import markup
from chunav_dashboard.access import require
from chunav_dashboard.server import Site
from chunav_dashboard.views import review_audit, review_queue
from chunav_dashboard.views.review_card import show_outcome
from chunav_store.review.reviews import Review, trail, training_rows

_SHOWN = 100


def draw(site: Site) -> None:
    visitor = require("reviewer")
    st.title("Review")
    parts = {
        "Queue": review_queue.draw,
        "Blind audit": review_audit.draw,
        "Corrected rate": review_audit.draw_rates,
        "Trail": _draw_trail,
    }
    part = st.segmented_control(
        "Part",
        list(parts),
        default="Queue",
        required=True,
        key="part",
        bind="query-params",
        label_visibility="collapsed",
    )
    show_outcome()
    parts[part or "Queue"](site, visitor)


def _draw_trail(site: Site, visitor: Visitor) -> None:
    markup.note(
        f"The last {_SHOWN} reviews; `chunav review trail` prints them all. None is ever changed "
        "or removed, and none changes the model's verdict. A post's newest review stands."
    )
    st.download_button(
        "Download labels for training",
        partial(_labels_file, site),
        "reviews.jsonl",
        "application/jsonl",
        on_click="ignore",
    )
    lines = (_line(review, site) for review in trail(site.database, most=_SHOWN))
    markup.rows(lines, otherwise="No post has been reviewed yet.")


def _line(review: Review, site: Site) -> markup.Markup:
    when = f"{review.reviewed_at.astimezone(site.campaign.zone):%d %b %H:%M}"
    title, by = f"Post {review.seq}: {review.labels}", f"{review.reviewer}, {when}."
    if review.audit:  # to learn how the model errs would sway the next answers
        return markup.row(None, title, by, markup.chip(f"audit {review.audit}", "cool"))
    detail = f"{by} The model said: {review.model_labels}. {review.note or ''}"
    tone: markup.Tone = "warm" if review.outcome == "corrected" else "plain"
    return markup.row(None, title, detail, markup.chip(review.outcome, tone))


def _labels_file(site: Site) -> bytes:
    return msgspec.json.Encoder().encode_lines(training_rows(site.database))
