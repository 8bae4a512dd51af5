"""Small pieces of HTML. `Markup.format` escapes whatever is not itself `Markup`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import streamlit as st
from markupsafe import Markup

from chunav_dashboard import theme

Tone = Literal["alarm", "warm", "cool", "plain"]
join = Markup("").join


def add_style() -> None:
    names = ("TEXT", "MUTED", "RULE", "PAPER", "BLUE", "ORANGE", "GREY")
    colours = "".join(f"--{name.lower()}: {getattr(theme, name)};" for name in names)
    rules = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    st.html(f"<style>:root {{{colours}}}\n{rules}</style>")


def paragraph(kind: Literal["note", "lede", "text", "invented"], text: str) -> Markup:
    return Markup('<p class="{}" dir="auto">{}</p>').format(kind, text)


def note(text: str) -> None:
    """Small print that, unlike `st.caption`, reads no Markdown."""
    st.html(paragraph("note", text))


def chip(text: str, tone: Tone = "plain") -> Markup:
    return Markup('<span class="chip {}">{}</span>').format(tone, text)


def chips(pieces: Iterable[Markup]) -> Markup:
    return Markup('<div class="chips">{}</div>').format(join(pieces))


def row(address: str | None, title: str, detail: str, badge: str = "") -> Markup:
    """A line of a list. With an address, all of it is a link."""
    inside = Markup("<div><b>{}</b>{}</div>{}").format(title, paragraph("note", detail), badge)
    if address is None:
        return Markup('<div class="row">{}</div>').format(inside)
    return Markup('<a class="row" href="{}">{}</a>').format(address, inside)


def rows(lines: Iterable[Markup], otherwise: str) -> None:
    if inside := join(lines):
        st.html(Markup('<div class="rows">{}</div>').format(inside))
    else:
        note(otherwise)
