"""Reports: a number that can be defended, the daily brief, exports and filed evidence."""

from datetime import datetime

import streamlit as st

from chunav_core.post import EARLIEST
from chunav_dashboard import markup
from chunav_dashboard.access import current_visitor
from chunav_dashboard.brief import daily_brief
from chunav_dashboard.downloads import file_evidence
from chunav_dashboard.figures import show_figures
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import choice
from chunav_dashboard.navigation import link
from chunav_dashboard.server import Site
from chunav_dashboard.wording import count, interval, percent, scope, when
from chunav_store.review.audit_words import statement
from chunav_store.review.audits import CorrectedRate, corrected_rates
from chunav_store.review.evidence import held_by, list_bundles

_MEASURES = {"hate": "Hate", "identity_hate": "Identity hate"}
_MOST_AUDITS, _MOST_BUNDLES = 5, 10


def draw(site: Site) -> None:
    if not (filters := heading(site, "Reports")):
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        _corrected(filters)
        _flagged(filters)
    with right:
        _brief(filters)
        st.subheader("Export", anchor=False)
        markup.note("Choose posts, then export exactly those: Excel, CSV, JSON Lines or Parquet.")
        link("Choose posts", "posts", filters.behind(), "export")
        if current_visitor().may("reviewer"):
            _bundles(site)


def _corrected(filters: Filters) -> None:
    st.subheader("The number to quote", anchor=False)
    markup.note(
        "A flagged rate includes the model's mistakes. The corrected rate takes them out, using a "
        "random sample that people read without seeing the verdict. It covers the posts that the "
        "sample was drawn from, whatever the filters above."
    )
    is_broad = choice("measure", _MEASURES, "hate") == "hate"
    rates = corrected_rates(
        filters.site.database, "hate" if is_broad else "identity_hate", _MOST_AUDITS
    )
    for rate in rates:
        with st.container(border=True, key=f"card-audit-{rate.audit.id}"):
            _audit(filters.site, rate)
    if not rates:
        st.info("No corrected rate yet. A reviewer can draw and read a random sample under Review.")
    if current_visitor().may("reviewer"):
        link("Go to Review", "review", {"part": ["Blind audit"]}, "audit")


def _audit(site: Site, rate: CorrectedRate) -> None:
    within = "More reviews are needed" if rate.rate is None else interval(rate.low, rate.high)
    counts = f"{rate.flagged:,} of {rate.judged:,}"
    figures = [
        ("Corrected rate", "not yet" if rate.rate is None else percent(rate.rate), within),
        ("Flagged at the draw", percent(rate.flagged_rate), counts),
        ("Read blind", f"{rate.reviewed:,}", f"of {rate.drawn:,} drawn"),
    ]
    show_figures(figures, key=str(rate.audit.id))
    _quote(rate.audit.id, " ".join(statement(site.database, rate, site.campaign.zone)))


def _flagged(filters: Filters) -> None:
    st.subheader("What the model flagged", anchor=False)
    [total], selection = filters.trends(), filters.selection
    if not total.judged:
        markup.note("No judged posts match.")
        return
    aims = [f"aimed at {filters.names.of('target', key).lower()}" for key in selection.target]
    named = [f"naming {filters.names.of('actor', key)}" for key in selection.actor]
    aimed = "".join(f" {' or '.join(words)}" for words in (aims, named) if words)
    _quote(
        "flagged",
        f"Of {count(total.judged, 'post')} "
        f"({scope(filters.site, filters.names, selection.whole(), filters.end)}), an automatic "
        f"classifier flagged {total.flagged:,} as possibly hateful{aimed}: {percent(total.rate)} "
        f"(95% interval {interval(total.low, total.high)}, not counting the classifier's errors).",
    )


def _quote(key: object, sentence: str) -> None:
    """With a button that copies it."""
    st.container(key=f"quote-{key}").code(
        f"{sentence} Collected posts are not a sample of voters.", None, wrap_lines=True
    )


@st.fragment
def _brief(filters: Filters) -> None:
    site = filters.site
    st.subheader("Daily brief", anchor=False)
    markup.note("One file with charts and method, fit to print. It quotes no post or author.")
    today = datetime.now(site.campaign.zone).date()
    last = max(min(filters.end.astimezone(site.campaign.zone).date(), today), EARLIEST.date())
    day = st.date_input("Day", last, EARLIEST.date(), today, format="DD/MM/YYYY", required=True)
    st.download_button(
        "Download the brief",
        lambda: daily_brief(site.database, site.campaign, day, invented=site.invented),
        f"chunav-brief-{day}.html",
        "text/html",
        on_click="ignore",
    )


def _bundles(site: Site) -> None:
    st.subheader("Evidence", anchor=False)
    markup.note("File an incident from its page, or tick posts under Posts.")
    for bundle in list_bundles(site.database)[:_MOST_BUNDLES]:
        about = f" of incident {bundle.incident}" if bundle.incident else ""
        title = f"Bundle {bundle.id}: {count(bundle.posts, 'post')}{about}"
        detail = f"Filed by {bundle.created_by}, {when(site, bundle.created_at)}."
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.rows([markup.row(None, title, detail)], "")
            if not bundle.released_at and st.button("Bundle again", key=f"again-{bundle.id}"):
                file_evidence(site, seqs=held_by(site.database, bundle.id))
