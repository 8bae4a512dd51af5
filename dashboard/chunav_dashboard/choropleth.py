"""A true map from the campaign's GeoJSON file, drawn on plain axes so that nothing is fetched."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import cos, radians
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from chunav_core.errors import ChunavError
from chunav_core.states import find_state
from chunav_dashboard import charts, shades
from chunav_dashboard.plain import in_chart
from chunav_dashboard.theme import BLUE, GREY, MUTED, PAPER
from chunav_dashboard.tile_map import Mark

MAX_BYTES = 50_000_000
_GRAIN = 0.04  # degrees: about a pixel
_HATCHING = {"shape": "/", "fgcolor": GREY, "bgcolor": "white"}
Ring = NDArray[np.float64]


class _Geometry(msgspec.Struct):
    type: str
    coordinates: msgspec.Raw = msgspec.Raw(b"[]")

    def outer_rings(self) -> list[list[list[float]]]:
        """Holes are not cut: the smaller state in one is drawn over the larger."""
        if self.type == "Polygon":
            return msgspec.json.decode(self.coordinates, type=list[list[list[float]]])[:1]
        if self.type == "MultiPolygon":
            polygons = msgspec.json.decode(self.coordinates, type=list[list[list[list[float]]]])
            return [polygon[0] for polygon in polygons if polygon]
        return []


class _Feature(msgspec.Struct):
    geometry: _Geometry | None = None
    properties: dict[str, Any] | None = None

    def states(self) -> dict[str, str]:
        """The state that each property could name."""
        texts = {k: v for k, v in (self.properties or {}).items() if isinstance(v, str)}
        return {key: code for key, text in texts.items() if (code := find_state(text))}


class _Collection(msgspec.Struct):
    features: list[_Feature]


def read_outlines(path: Path) -> dict[str, list[Ring]]:
    """Each state's rings, largest first. One that names no state is under "".

    States are named by whichever property names the most of them, by code or by name.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ChunavError(f"the map {path} is over 50 MB; simplify it first")
        features = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Collection).features
        rings = [
            [_thinned(ring) for ring in f.geometry.outer_rings() if ring] if f.geometry else []
            for f in features
        ]
    except OSError as error:
        raise ChunavError(f"cannot read the map {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ChunavError(f"{path} is not a GeoJSON collection of features: {error}") from None
    named = [feature.states() for feature in features]
    reach = Counter(key for key, _ in {pair for names in named for pair in names.items()})
    best = max(sorted(reach), key=reach.__getitem__, default="")
    outlines: defaultdict[str, list[Ring]] = defaultdict(list)
    for names, own in zip(named, rings, strict=True):
        for ring in own:
            outlines[names.get(best, "")].append(ring)
    if not any(outlines):
        raise ChunavError(f"no shape in {path} has a state's name or code as a property")
    return {code: sorted(own, key=_extent, reverse=True) for code, own in outlines.items()}


def choropleth(outlines: Mapping[str, list[Ring]], marks: Mapping[str, Mark]) -> go.Figure:
    figure = charts.blank(height=560)
    codes = sorted(outlines, key=lambda code: -_extent(outlines[code][0]))
    for code in codes:
        shade = marks[code].shade if code in marks else shades.NO_DATA
        x, y = np.concatenate([[*ring, ring[0], (np.nan, np.nan)] for ring in outlines[code]]).T
        edge = {"zero": (BLUE, 2), "none": (GREY, 0.6)}.get(shade.pattern, (MUTED, 0.6))
        figure.add_scatter(
            x=x,
            y=y,
            mode="lines",
            fill="toself",
            fillcolor=PAPER if shade is shades.NO_DATA else shade.fill,
            fillpattern=_HATCHING if shade is shades.TOO_FEW else None,
            line={"color": edge[0], "width": edge[1]},
            hoverinfo="skip",
        )
    shown = {code: marks[code] for code in codes if code in marks}
    x, y = np.array([_middle(outlines[code][0]) for code in shown]).T
    figure.add_scatter(
        x=x,
        y=y,
        mode="markers+text",
        marker={"size": 18, "color": "rgba(0, 0, 0, 0)"},
        text=[code[3:] if mark.shade is not shades.NO_DATA else "" for code, mark in shown.items()],
        textfont={"size": 11, "color": [mark.shade.ink for mark in shown.values()]},
        **charts.pointing([(in_chart(mark.description), mark.posts) for mark in shown.values()]),
    )
    stretch = 1 / cos(radians(min(abs(y.mean()), 80)))
    figure.update_xaxes(visible=False)
    return figure.update_yaxes(visible=False, scaleanchor="x", scaleratio=stretch)


def _thinned(ring: list[list[float]]) -> Ring:
    points = np.array([point[:2] for point in ring]).reshape(len(ring), 2)
    if np.abs(points).max() > 180:
        raise ValueError("its coordinates are not longitude and latitude")
    cells = np.round(points / _GRAIN)
    return points[np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)]]


def _middle(ring: Ring) -> Ring:
    return (ring.min(axis=0) + ring.max(axis=0)) / 2


def _extent(ring: Ring) -> float:
    return float(np.ptp(ring, axis=0).prod())
