"""Copies: whether a count is a crowd, or a few accounts pasting one message."""

import streamlit as st
from msgspec.structs import replace

from chunav_dashboard import markup
from chunav_dashboard.access import shows_handles
from chunav_dashboard.filter_bar import heading
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import choice
from chunav_dashboard.navigation import link
from chunav_dashboard.post_card import card, post_card
from chunav_dashboard.server import Site
from chunav_dashboard.wording import count, when
from chunav_store.questions.copies import Message, find_message, most_pasted
from chunav_store.questions.listing import find_posts

_SHOWN = {"flagged": "Flagged messages", "all": "All messages"}
_MOST = 8


def draw(site: Site) -> None:
    if not (filters := heading(site, "Copies")):
        return
    markup.note(
        "The most pasted messages, near copies included. Many posts from few accounts is a "
        "handful of people. Many accounts with one text is a crowd, or a campaign."
    )
    show = choice("show", _SHOWN, "flagged")
    messages = most_pasted(site.database, filters.selection, _MOST, flagged=show == "flagged")
    for message in messages:
        _message(filters, message, show)
    if not messages:
        st.info("No message here was posted twice.")


def _message(filters: Filters, message: Message, show: str) -> None:
    site = filters.site
    accounts = count(message.authors, "account") if message.authors else "unknown accounts"
    notes = [
        f"First seen {when(site, message.first_at)} on {message.first_source}.",
        message.reposts and f"Reposts: {message.reposts:,}.",
        message.authors and message.no_author and f"No author known: {message.no_author:,}.",
    ]
    stored = find_message(site.database, message.message)
    copies = replace(filters.selection, message=stored, flagged=show == "flagged")
    identities = shows_handles()
    with card(message.message):
        left, right = st.columns([2, 3])
        with left.container(gap="xsmall"):
            st.html(markup.paragraph("lede", f"{count(message.posts, 'post')} from {accounts}"))
            markup.note(" ".join(note for note in notes if isinstance(note, str)))
            query = filters.behind(message=message.message, show=show, copies="apart")
            link("See every copy", "posts", query, message.message)
        with right.container(gap="xsmall"):
            for post in find_posts(site.database, copies, identities=identities, limit=1):
                post_card(site, filters.names, post)
