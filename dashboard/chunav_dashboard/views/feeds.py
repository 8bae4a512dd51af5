"""Feeds: whether quiet means calm or a dead feed."""

from datetime import UTC, datetime

import streamlit as st

from chunav_dashboard import charts, markup, timelines
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters
from chunav_dashboard.incident_rows import feed_row, health
from chunav_dashboard.navigation import REFRESH_SECONDS, explaining_trouble
from chunav_dashboard.server import Site
from chunav_dashboard.wording import ago, count
from chunav_store.alerts.vitals import Vitals, read_vitals
from chunav_store.questions.browse import dropped_counts

_MOST_CHARTS = 8


def draw(site: Site) -> None:
    filters = heading(site, "Feeds")
    _vitals(site)
    if not filters:
        return
    _volumes(filters)
    left, right = st.columns(2, gap="large")
    with left:
        _not_judged(filters)
    with right:
        charts.ranking(filters, "Flagged rate by language", "language", filters.trends("language"))


@st.fragment(run_every=REFRESH_SECONDS)
def _vitals(site: Site) -> None:
    with explaining_trouble():
        vitals = read_vitals(site.database, site.campaign.alerts, datetime.now(UTC))
        st.html(markup.paragraph("lede", health(vitals)))
        left, right = st.columns(2, gap="large")
        with left:
            st.subheader("Sources", anchor=False)
            none = "None is on. Turn one on in the campaign file, then run “chunav watch”."
            markup.rows(map(feed_row, vitals.feeds), none)
        with right:
            _monitor(vitals)


def _monitor(vitals: Vitals) -> None:
    st.subheader("The monitor itself", anchor=False)
    well = markup.chip("Running", "cool")
    checks = well if vitals.is_checking else markup.chip("Stopped", "alarm")
    rows = [markup.row(None, "Spike checks", f"Last run: {ago(vitals.checked_at)}.", checks)]
    for worker in vitals.workers:
        badge = markup.chip("Behind", "warm") if worker.name in vitals.behind else well
        detail = f"{count(round(worker.lag_seconds), 'second')} behind, {ago(worker.seen_at)}."
        rows.append(markup.row(None, f"Worker {worker.name}", detail, badge))
    markup.rows(rows, "")


def _volumes(filters: Filters) -> None:
    st.subheader("Posts from each source", anchor=False)
    found, step = filters.trends("source", filters.step), filters.step
    sources = sorted(filters.trends("source"), key=lambda trend: -trend.posts)
    for number, total in enumerate(sources[:_MOST_CHARTS]):
        source = total.keys["source"]
        markup.note(f"{source}: {count(total.posts, 'post')}")
        counts = {t.keys[step]: t.posts for t in found if t.keys["source"] == source}
        figure = timelines.volumes(filters, counts, 170, source=source, target=None, actor=None)
        charts.show(figure, f"Posts from source {number + 1}")
    if not sources:
        markup.note("No posts match.")
    elif len(sources) > _MOST_CHARTS:
        markup.note(f"The largest {_MOST_CHARTS} of {len(sources)}.")


def _not_judged(filters: Filters) -> None:
    st.subheader("Not in any rate", anchor=False)
    found = sorted(filters.trends("language"), key=lambda trend: trend.judged - trend.posts)
    unjudged = {t.keys["language"]: t.posts - t.judged for t in found if t.posts > t.judged}
    rows = []
    if unjudged:
        listed = ", ".join(f"{filters.names.of('language', k)} {n:,}" for k, n in unjudged.items())
        detail, total = f"Neither flagged nor clean. {listed}.", sum(unjudged.values())
        rows.append(
            markup.row(None, "Languages not covered", detail, markup.chip(count(total, "post")))
        )
    rows += [
        markup.row(
            None,
            f"Filtered out: {reason.replace('_', ' ')}",
            "In this period, whatever the other filters.",
            markup.chip(count(posts, "post")),
        )
        for reason, posts in dropped_counts(filters.site.database, filters.selection).items()
    ]
    markup.rows(rows, "Every post was judged.")
