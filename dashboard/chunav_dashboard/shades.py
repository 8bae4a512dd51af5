"""How a state or a cell is coloured. No data, too few posts and zero never look alike."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from chunav_dashboard.markup import join
from chunav_dashboard.theme import MUTED, TEXT
from chunav_store.questions.comparisons import FEW_POSTS, Comparison, Level
from chunav_store.questions.trends import Trend


class Shade(NamedTuple):
    meaning: str
    fill: str = "white"
    ink: str = TEXT
    pattern: str = ""  # a class in style.css

    @property
    def style(self) -> str:
        return f"--fill: {self.fill}; --ink: {self.ink}"


NO_DATA = Shade("No data", ink=MUTED, pattern="none")
TOO_FEW = Shade(f"Too few posts (under {FEW_POSTS})", "#cfd3d8", pattern="few")
ZERO = Shade("None flagged", pattern="zero")
NO_NORMAL = Shade("No normal yet", "#8b939d", "white")
LEVELS: dict[Level, Shade] = {
    "far worse": Shade("Twice normal or more", "#9a3b00", "white"),
    "worse": Shade("Above normal", "#f5a962"),
    "usual": Shade("About normal", "#e7e2d5"),
    "better": Shade("Below normal", "#9cc4e4"),
}
BANDS = {
    0.2: Shade("20% or more", "#123f66", "white"),
    0.1: Shade("10 to 20%", "#33719f", "white"),
    0.05: Shade("5 to 10%", "#8ab6d8"),
    0.02: Shade("2 to 5%", "#c2d9eb"),
    0.0: Shade("Under 2%", "#e4eef6"),
}


def by_rate(trend: Trend | None) -> Shade:
    if trend is None:
        return NO_DATA
    if trend.judged < FEW_POSTS:
        return TOO_FEW
    if not trend.rate:
        return ZERO
    return next(shade for least, shade in BANDS.items() if trend.rate >= least)


def by_normal(trend: Trend | None, comparison: Comparison | None) -> Shade:
    if (shade := by_rate(trend)).pattern:
        return shade
    return LEVELS[comparison.level] if comparison else NO_NORMAL


def key(shades: Iterable[Shade]) -> Markup:
    entry = Markup('<span><i class="{0.pattern}" style="{0.style}"></i>{0.meaning}</span>')
    entries = map(entry.format, (*shades, ZERO, TOO_FEW, NO_DATA))
    return Markup('<div class="key">{}</div>').format(join(entries))


def tile(shade: Shade, address: str, title: str, top: str, bottom: str, style: str = "") -> Markup:
    """`title` is for the pointer and for screen readers."""
    return Markup(
        '<a class="tile {0.pattern}" style="{0.style}; {5}" href="{1}" title="{2}" '
        'aria-label="{2}"><b>{3}</b><span>{4}</span></a>'
    ).format(shade, address, title, top, bottom, style)
