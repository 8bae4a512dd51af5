"""One post: its verdict in plain words, its text behind a click, and why it was judged so."""

from collections.abc import Sequence

import regex
import streamlit as st
from markupsafe import Markup, escape

from chunav_classifier import Classifier, load_model
from chunav_classifier.loading import SHIPPED
from chunav_core.errors import ChunavError
from chunav_dashboard import markup
from chunav_dashboard.access import shows_handles
from chunav_dashboard.markup import chip
from chunav_dashboard.server import Site
from chunav_dashboard.wording import TARGETS, Names, when
from chunav_store.questions.listing import ListedPost, find_posts
from chunav_store.questions.selection import Selection

_MOST_HIGHLIGHTED = 6
_LEAST_SHARE = 0.2  # of the heaviest word's weight


def post_card(site: Site, names: Names, post: ListedPost, *, opened: bool | None = None) -> None:
    """Call it within a `card`. By default, only a text that was judged and not flagged is open."""
    st.html(verdict(post) + markup.paragraph("note", _about(site, names, post)))
    if post.deleted_at:
        markup.note("The text is gone: its author deleted it, or it was purged. It still counts.")
        return
    is_open = post.hate is False if opened is None else opened
    with st.container() if is_open else st.expander("Show the text", type="compact"):
        _text(site, post)


def list_posts(site: Site, selection: Selection, most: int, *, opened: bool | None = None) -> None:
    """The newest few, no two of them copies."""
    identities, names = shows_handles(), Names(site)
    found = find_posts(site.database, selection, identities=identities, limit=most, grouped=True)
    for post in found:
        with card(post.seq):
            post_card(site, names, post, opened=opened)
    if not found:
        markup.note("No posts match.")


def card(key: object) -> st.delta_generator.DeltaGenerator:
    return st.container(border=True, key=f"card-{key}", gap="xsmall")


def verdict(post: ListedPost) -> Markup:
    if post.hate is None:
        pieces = [chip("Language not covered")]
    elif post.identity_hate:
        pieces = [chip("Identity hate", "alarm")]
    else:
        pieces = [
            chip("Political or personal attack", "warm")
            if post.hate
            else chip("Not flagged", "cool")
        ]
    if post.target:
        pieces.append(chip(f"Against {TARGETS[post.target].lower()}"))
    if post.severity:
        pieces.append(chip(f"{post.severity.capitalize()} severity"))
    if post.fake:
        pieces.append(chip("Resembles a fake narrative"))
    if post.copies > 1:
        pieces.append(chip(f"{post.copies:,} copies", "cool"))
    return markup.chips(pieces)


def highlighted(text: str, words: Sequence[str]) -> Markup:
    pieces = regex.split(r"(\s+)", text)
    mark = Markup("<mark>{}</mark>").format
    return markup.join(mark(piece) if piece in words else escape(piece) for piece in pieces)


def _about(site: Site, names: Names, post: ListedPost) -> str:
    facts = [
        when(site, post.created_at),
        names.of("state", post.state),
        names.of("language", post.language),
        f"{post.author} on {post.source}" if post.author else post.source,
        post.actors and f"Names {', '.join(names.of('actor', id) for id in post.actors)}",
    ]
    return " · ".join(fact for fact in facts if isinstance(fact, str))


@st.fragment
def _text(site: Site, post: ListedPost) -> None:
    slot = st.empty()
    slot.html(markup.paragraph("text", post.text))
    if post.url and regex.match(r"https?://", post.url):
        original = Markup('<a href="{}" target="_blank" rel="noreferrer">Open the original</a>')
        st.html(original.format(post.url))
    if not st.toggle("Explain the verdict", key=f"explain-{post.seq}"):
        return
    markup.note(
        f"Scored {post.hate_score:.2f} for hate and {post.identity_score:.2f} for identity hate "
        f"by {post.model}."
    )
    try:
        found = _judge(site, post.model).explain(post.text)
    except ChunavError as error:
        markup.note(f"Only that model can explain its verdict, and {error}.")
        return
    least = max(_LEAST_SHARE * found.words[0].weight, 0) if found.words else 0
    words = [one.word for one in found.words[:_MOST_HIGHLIGHTED] if one.weight > least]
    slot.html(markup.paragraph("text", highlighted(post.text, words)))
    votes = (
        chip(
            f"{vote.member}: {'hate' if vote.hate else 'not hate'}, {vote.hate_score:.2f}",
            "warm" if vote.hate else "cool",
        )
        for vote in found.votes
    )
    st.html(markup.chips([Markup("<b>Votes</b>"), *votes]))
    markup.note("Highlighted words raised the hate score most.")


def _judge(site: Site, version: str) -> Classifier:
    """The model with this version: a shipped one, or else the campaign's own."""
    name = version.rpartition("-")[0]
    plain = name.removesuffix("-all")  # as `--every-member` marks it
    if plain in SHIPPED or site.campaign.model not in SHIPPED:
        model = _model(plain if plain in SHIPPED else site.campaign.model, plain != name)
        if model.version == version:
            return model
    raise ChunavError("this dashboard does not have it")


@st.cache_resource(show_spinner="Loading the model")
def _model(name: str, every_member: bool) -> Classifier:
    return load_model(name, every_member=every_member)
