"""Headline figures: a rate is never shown without both of its counts and its interval."""

from collections.abc import Sequence

import streamlit as st

from chunav_dashboard.wording import interval, percent
from chunav_store.questions.trends import Trend

Figure = tuple[str, str, str]  # a label, a value and the small print


def rate_figure(label: str, trend: Trend) -> Figure:
    if not trend.judged:
        return label, "none", "No post was judged"
    counts = f"{trend.flagged:,} of {trend.judged:,}"
    return label, percent(trend.rate), f"{counts} · {interval(trend.low, trend.high)}"


def show_figures(figures: Sequence[Figure], key: str = "") -> None:
    with st.container(key=f"figures{key}"):
        for column, (label, value, small) in zip(st.columns(len(figures)), figures, strict=True):
            with column.container(gap=None):
                st.metric(label, value)
                st.caption(small)
