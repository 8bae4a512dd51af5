"""The states of a selection, each beside its own normal."""

from functools import cached_property

from markupsafe import Markup

from chunav_core.states import STATES
from chunav_dashboard import markup, shades
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import address
from chunav_dashboard.tile_map import Mark
from chunav_dashboard.wording import count, describe, percent
from chunav_store.questions.comparisons import EARLIER, Comparison, compare_states
from chunav_store.questions.trends import Trend

_NO_NORMAL = "No state has a normal yet: choose a period that has posts before it."
_BASES = {
    "detector": (
        "Normal is what the spike detector expected at these times of day. It goes by whole hours "
        "and leaves out an account's repeats, so its counts differ from the others here."
    ),
    "earlier": f"Normal is the state's own rate in the {EARLIER.days} days before this period.",
}


class StateReport:
    def __init__(self, filters: Filters) -> None:
        self._filters, site = filters, filters.site
        self.trends = filters.trends("state")
        self._by_code = {trend.keys["state"]: trend for trend in self.trends}
        self.compared = compare_states(
            site.database, filters.selection, self.trends, site.campaign.zone
        )

    @property
    def basis(self) -> str:
        return _BASES[self.compared.basis] if self.compared.states else ""

    @property
    def calm(self) -> str:
        """What to say when no state is worse."""
        return "No state is clearly above its normal." if self.compared.states else _NO_NORMAL

    @property
    def unplaced(self) -> str:
        lacking = self._by_code[None].posts if None in self._by_code else 0
        if not (total := sum(trend.posts for trend in self.trends)):
            return ""
        return (
            f"No state is known for {percent(lacking / total)} of posts ({lacking:,} of {total:,})."
        )

    def marks(self, *, against_normal: bool) -> dict[str, Mark]:
        return {code: self._mark(code, against_normal) for code in STATES}

    def key(self, *, against_normal: bool) -> list[shades.Shade]:
        if against_normal:
            return [*shades.LEVELS.values(), shades.NO_NORMAL]
        return list(shades.BANDS.values())

    def worse(self) -> list[Markup]:
        """A row for each state that is above its normal, saying against whom."""
        rows = []
        for code in self.compared.worse():
            comparison = self.compared.states[code]
            detail = f"{_against(comparison).capitalize()}. {self._whom(code)}"
            badge = markup.chip(
                _times(comparison), "alarm" if comparison.level != "worse" else "warm"
            )
            posts = address("posts", self._filters.behind({"state": code}, show="flagged"))
            rows.append(markup.row(posts, STATES[code], detail, badge))
        return rows

    def _mark(self, code: str, against_normal: bool) -> Mark:
        trend, comparison = self._by_code.get(code), self.compared.states.get(code)
        shade = shades.by_normal(trend, comparison) if against_normal else shades.by_rate(trend)
        said = f"{STATES[code]}: {describe(trend) if trend else 'no data'}."
        if trend is None or shade is shades.TOO_FEW:
            figure = "few" if trend else ""
        elif against_normal and comparison and trend.flagged:
            figure, said = _times(comparison), f"{said} {shade.meaning}: {_against(comparison)}."
        else:
            figure = percent(trend.rate) if trend.flagged else "0%"
        show = "flagged" if trend and trend.flagged else "all"
        return Mark(shade, figure, said, self._filters.behind({"state": code}, show=show))

    def _whom(self, code: str) -> str:
        def leading(grouping: str, found: list[Trend]) -> str:
            own = [trend for trend in found if trend.keys["state"] == code and trend.flagged]
            return ", ".join(
                f"{self._filters.names.of(grouping, t.keys[grouping])} ({t.flagged / flagged:.0%})"
                for t in sorted(own, key=lambda trend: -trend.flagged)[:2]
            )

        by_target, by_actor = self._aims
        flagged = sum(trend.flagged for trend in by_target if trend.keys["state"] == code)
        if not flagged:
            return ""
        targets, actors = leading("target", by_target), leading("actor", by_actor)
        return f"Against {targets.lower()}." + (f" Naming {actors}." if actors else "")

    @cached_property
    def _aims(self) -> tuple[list[Trend], list[Trend]]:
        states = tuple(self.compared.worse())
        by = self._filters.trends
        return by("state", "target", state=states), by("state", "actor", state=states)


def _times(comparison: Comparison) -> str:
    return "new" if comparison.times is None else f"{comparison.times:.1f}×"


def _against(comparison: Comparison) -> str:
    flagged = f"{comparison.flagged:,} flagged of {count(comparison.judged, 'post')}"
    return f"{flagged}, where {comparison.expected:,.0f} would be normal"
