"""`[election]`: polling days and the map."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from chunav_core.settings import Section
from chunav_core.states import find_state


class ElectionSettings(Section, frozen=True):
    geojson: str
    polling_days: dict[str, date | tuple[date, ...]]

    def __post_init__(self) -> None:
        for state in self.polling_days:
            if not find_state(state):
                raise ValueError(f"{state!r} in `polling_days` is not a state, such as Punjab")

    def voting(self, states: Collection[str] = ()) -> dict[date, list[str]]:
        """The codes of the states that vote on each day, in order, among these or among all."""
        found: defaultdict[date, set[str]] = defaultdict(set)
        for name, days in self.polling_days.items():
            if (code := find_state(name)) and (not states or code in states):
                for day in [days] if isinstance(days, date) else days:
                    found[day].add(code)
        return {day: sorted(found[day]) for day in sorted(found)}
