"""A table of states against targets or topics, in which every cell leads to its posts."""

from collections import Counter

import streamlit as st
from markupsafe import Markup

from chunav_dashboard import markup, shades
from chunav_dashboard.filters import Filters
from chunav_dashboard.links import address
from chunav_dashboard.wording import describe, percent
from chunav_store.questions.trends import Grouping, Trend

_MOST_COLUMNS, _MOST_ROWS = 12, 10


def state_by(filters: Filters, grouping: Grouping) -> None:
    """Rows and columns with the most flagged posts come first."""
    st.subheader(f"State by {grouping}", anchor=False)
    cells = {(t.keys["state"], t.keys[grouping]): t for t in filters.trends("state", grouping)}
    by_state, by_group = Counter[object](), Counter[object]()
    for (state, group), trend in cells.items():
        by_state[state] += trend.flagged
        by_group[group] += trend.flagged
    groups = [group for group, _ in by_group.most_common(_MOST_COLUMNS)]
    name = filters.names.of
    slot = st.empty()
    label = f"All {len(by_state)} rows"
    is_whole = len(by_state) <= _MOST_ROWS or st.toggle(label, key=f"whole-{grouping}")

    def cell(state: object, group: object) -> Markup:
        trend: Trend | None = cells.get((state, group))
        shade = shades.by_rate(trend)
        said = describe(trend) if trend else "no data"
        tile = shades.tile(
            shade,
            address("posts", filters.behind({"state": state, grouping: group}, show="flagged")),
            f"{name('state', state)}, {name(grouping, group)}: {said}",
            "" if not trend else "few" if shade is shades.TOO_FEW else percent(trend.rate),
            f"{trend.flagged:,} of {trend.judged:,}" if trend else "no data",
        )
        return Markup("<td>{}</td>").format(tile)

    head = markup.join(Markup("<th>{}</th>").format(name(grouping, group)) for group in groups)
    body = markup.join(
        Markup("<tr><th>{}</th>{}</tr>").format(
            name("state", state), markup.join(cell(state, group) for group in groups)
        )
        for state, _ in by_state.most_common(None if is_whole else _MOST_ROWS)
    )
    table = Markup('<div class="grid"><table><thead><tr><td></td>{}</tr></thead>{}</table></div>')
    slot.html(table.format(head, body) + shades.key(shades.BANDS.values()))
    if len(by_group) > len(groups):
        markup.note(f"The {len(groups)} of {len(by_group)} with the most flagged posts.")
