"""India as 36 equal squares: small states stay visible, and no border is drawn."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import Markup

from chunav_dashboard import shades
from chunav_dashboard.links import Query, address
from chunav_dashboard.markup import join
from chunav_dashboard.shades import Shade

_LAYOUT = """
.. JK LA .. .. .. .. .. ..
CH PB HP UK .. .. .. .. AR
RJ HR DL UP BR SK ML AS NL
GJ MP CG JH WB .. TR MZ MN
DH MH TS OD .. .. .. .. ..
GA KA AP .. .. .. .. .. ..
.. KL TN PY .. .. AN .. ..
LD .. .. .. .. .. .. .. ..
"""
PLACES = {
    f"IN-{code}": (row, column)
    for row, line in enumerate(_LAYOUT.strip().splitlines(), 1)
    for column, code in enumerate(line.split(), 1)
    if code != ".."
}


class Mark(NamedTuple):
    """What any map shows of a state."""

    shade: Shade
    figure: str
    description: str
    posts: Query


def tile_map(marks: Mapping[str, Mark], key: Iterable[Shade]) -> Markup:
    tiles = (
        shades.tile(
            mark.shade,
            address("posts", mark.posts),
            mark.description,
            code.removeprefix("IN-"),
            mark.figure,
            "grid-area: {} / {}".format(*PLACES[code]),
        )
        for code, mark in marks.items()
    )
    return Markup('<div class="tiles">{}</div>{}').format(join(tiles), shades.key(key))
