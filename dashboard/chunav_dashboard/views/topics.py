"""Topics: what is rising, each topic over time, and one topic's words and examples."""

from datetime import timedelta

import streamlit as st
from markupsafe import Markup
from msgspec.structs import replace

from chunav_core.rising import Rising
from chunav_dashboard import charts, markup, shades, timelines
from chunav_dashboard.access import current_visitor, require
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import Query, address, bound, changed, choice
from chunav_dashboard.navigation import explaining_trouble, link
from chunav_dashboard.post_card import list_posts
from chunav_dashboard.server import Site
from chunav_dashboard.wording import METHOD, count
from chunav_store.questions.wording import rising_now
from chunav_store.topics import MAX_NAME, Topic, all_topics, name_topics

_MOST_RISING, _MOST_ROWS, _MOST_WORDS, _EXAMPLES = 6, 18, 15, 3
_WINDOWS = {"1": "Last hour", "6": "6 hours", "24": "24 hours"}


def draw(site: Site) -> None:
    if not (filters := heading(site, "Topics")):
        return
    found = filters.trends("topic")
    left, right = st.columns([6, 5], gap="large")
    with right:
        charts.ranking(filters, "Flagged rate by topic", "topic", found, 10)
    topics = {topic.id: topic for topic in all_topics(site.database)}
    busiest = sorted(found, key=lambda trend: -trend.posts)
    if ids := [id for trend in busiest if (id := trend.keys["topic"]) in topics]:
        st.subheader("Topics over time", anchor=False)
        markup.note(
            "A circle's area is its posts, its colour their flagged rate, or grey if too few."
        )
        over_time = filters.trends(filters.step, "topic")
        charts.show(timelines.bubbles(filters, ids[:_MOST_ROWS], over_time), "Topics over time")
        st.html(shades.key(shades.BANDS.values()))
        _one_topic(filters, {id: topics[id] for id in ids})
    else:
        st.info("These posts have no topics yet. Topics need 20 different posts, and an update.")
    markup.note(METHOD)
    with left:  # last, as it is the slowest
        _rising(filters)


def _rising(filters: Filters) -> None:
    st.subheader("Rising now", anchor=False)
    hours = choice("hours", _WINDOWS, "1")
    found = _rising_terms(filters, filters.query, int(hours))
    rows = (
        markup.row(
            _look_back(filters, rising.term),
            rising.term,
            f"Used by {rising.now:,} of {count(rising.now_of, 'account')} now, and "
            f"{rising.before:,} of {rising.before_of:,} in the day before.",
            markup.chip("Look back", "cool"),
        )
        for rising in found[:_MOST_RISING]
    )
    markup.rows(rows, "Nothing is clearly rising, or too few posts came before.")


@st.cache_data(ttl=30, max_entries=100, show_spinner=False)
def _rising_terms(_filters: Filters, query: Query, hours: int) -> list[Rising]:
    return rising_now(_filters.site.database, _filters.selection, timedelta(hours=hours))


def _look_back(filters: Filters, term: str) -> str:
    query = changed(filters.query, period="all", since=None, until=None, topic=None)
    return address("posts", changed(query, q=f'"{term.replace("_", " ")}"'))


def _one_topic(filters: Filters, topics: dict[int, Topic]) -> None:
    st.subheader("Inside a topic", anchor=False)
    options = {str(id): topic for id, topic in topics.items()}
    id = typed if (typed := st.query_params.get("about", "")) in options else next(iter(options))
    left, right = st.columns([5, 6], gap="large")
    with left:
        st.selectbox(
            "Topic to look at",
            list(options),
            format_func=lambda id: f"{options[id].label} ({id})",
            **bound("about", id),
        )
        topic, word = options[id], Markup('<a class="chip" href="{}">{}</a>').format
        words = topic.words[:_MOST_WORDS]
        st.html(markup.chips(word(_look_back(filters, w), w.replace("_", " ")) for w in words))
        link("See its posts", "posts", filters.behind({"topic": topic.id}), "topic")
        if current_visitor().may("reviewer"):
            _rename(filters.site, topic)
    with right:
        list_posts(filters.site, replace(filters.selection, topic=(topic.id,)), _EXAMPLES)


def _rename(site: Site, topic: Topic) -> None:
    with st.form(f"name-{topic.id}", border=False):
        name = st.text_input("Give it a name", topic.name or "", max_chars=MAX_NAME)
        if st.form_submit_button("Save the name"):
            require("reviewer")
            with explaining_trouble():
                name_topics(site.database, {topic.id: name})
                st.rerun()
