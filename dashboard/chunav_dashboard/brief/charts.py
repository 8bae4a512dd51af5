"""Small SVG charts. They need no script, so they print and survive e-mail."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from chunav_store.questions.trends import Trend

_LEFT, _RIGHT, _TOP, _BASE, _FLOOR = 32, 338, 8, 112, 146
_AXIS_ENDS = (0.002, 0.004, 0.01, 0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.6, 0.8, 1)


def axis_end(trends: Iterable[Trend | None], fewest: int) -> float:
    """A round rate above every rate, and above the intervals that rest on enough posts."""
    tops = ((t.high if t.judged >= fewest else t.rate) or 0 for t in trends if t)
    top = max(tops, default=0)
    return next(end for end in _AXIS_ENDS if end >= top)


def over_time(
    periods: Sequence[tuple[str, Trend | None, bool]], every: int, fewest: int, title: str
) -> Markup:
    """Each period's label, rate and whether to mark it. Bars below show how many posts it had."""
    end = axis_end((trend for _, trend, _ in periods), fewest)
    busiest = max((trend.posts for _, trend, _ in periods if trend), default=1)
    step = (_RIGHT - _LEFT) / len(periods)

    def height(rate: float | None) -> float:
        return _BASE - min((rate or 0) / end, 1) * (_BASE - _TOP)

    shapes = [_text(_LEFT - 4, _FLOOR, "posts", "end")]
    for rate in (0, end / 2, end):
        shapes.append(_box("rule", _LEFT, height(rate), _RIGHT - _LEFT, 0.5))
        shapes.append(_text(_LEFT - 4, height(rate) + 3, f"{rate * 100:g}%", "end"))
    for n, (label, trend, is_marked) in enumerate(periods):
        x = _LEFT + (n + 0.5) * step
        if is_marked:
            shapes.append(_box("marked", x - step / 2, _TOP, step, _FLOOR - _TOP))
        if n % every == 0:
            shapes.append(_text(x, _FLOOR + 11, label, "middle"))
        if trend:
            bar = max(24 * trend.posts / busiest, 0.7)
            shapes.append(_box("volume", x - 0.35 * step, _FLOOR - bar, 0.7 * step, bar))
        if trend and trend.judged:
            high, low = height(trend.high), height(trend.low)
            shapes.append(_box("interval", x - 1.5, high, 3, low - high))
            shapes.append(_dot("few" if trend.judged < fewest else "rate", x, height(trend.rate)))
    return _svg(_RIGHT + 2, _FLOOR + 14, title, shapes)


def against_before(today: Trend, before: Trend | None, end: float) -> Markup:
    """A dot within its interval, and a tick at the earlier rate."""

    def at(rate: float | None) -> float:
        return 4 + min((rate or 0) / end, 1) * 132

    shapes = [_box("rule", 4, 5.75, 132, 0.5)]
    if today.judged:
        shapes.append(_box("interval", at(today.low), 4, at(today.high) - at(today.low), 4))
        shapes.append(_dot("rate", at(today.rate), 6))
    if before and before.judged:
        shapes.append(_box("before", at(before.rate) - 0.7, 0, 1.4, 12))
    return _svg(140, 12, "The rate, its interval and the earlier rate", shapes)


def _svg(width: int, height: int, title: str, shapes: Iterable[Markup]) -> Markup:
    svg = Markup('<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>')
    return svg.format(width, height, title, Markup("").join(shapes))


def _box(kind: str, *place: float) -> Markup:
    box = Markup('<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>')
    return box.format(kind, *place)


def _dot(kind: str, x: float, y: float) -> Markup:
    return Markup('<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="2.6"/>').format(kind, x, y)


def _text(x: float, y: float, text: str, anchor: str) -> Markup:
    return Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>').format(
        x, y, anchor, text
    )
