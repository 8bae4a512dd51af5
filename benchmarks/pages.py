"""Time the server's drawing of each dashboard page, on any database and with no browser.

python benchmarks/pages.py --db sqlite:///chunav.db

`scale.py` makes 5 million posts, and times pages in Chromium.
"""

import argparse
import logging
from importlib import import_module
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import streamlit as st
from streamlit.testing.v1 import AppTest

from chunav_core.campaign import load_campaign
from chunav_dashboard import server
from chunav_dashboard.navigation import PAGES
from chunav_store.alerts.incidents import list_incidents
from chunav_store.database import Database
from chunav_store.questions.listing import count_posts
from chunav_store.questions.selection import Selection

PERIODS = ("24h", "7d", "all")


def draw(page, site) -> None:  # AppTest runs this function's source as a script
    page.draw(site)


def time_page(name: str, query: dict[str, str]) -> tuple[float, float]:
    """Milliseconds on the clock and of this process's CPU, with no answer remembered."""
    page = import_module(f"chunav_dashboard.views.{name}")
    app = AppTest.from_function(draw, args=(page, server.current_site()), default_timeout=300)
    app.query_params.update(query)
    st.cache_data.clear()
    wall, cpu = perf_counter(), process_time()
    app.run()
    times = 1_000 * (perf_counter() - wall), 1_000 * (process_time() - cpu)
    for fault in (*app.exception, *app.error):
        raise SystemExit(f"{name}: {fault.value}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True)
    parser.add_argument("--campaign", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="drawings, after one to warm up")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # Streamlit remarks that no server is running
    database = Database(arguments.db, must_exist=True)
    server._served.append(server.Site(database, load_campaign(arguments.campaign)))
    cases = {name.capitalize(): (name, {}) for name in PAGES}
    for incident in list_incidents(database, resolved_too=True)[-1:]:
        cases["One incident"] = ("incidents", {"id": str(incident.id)})
    print(f"{count_posts(database, Selection()):,} posts. Median ms: on the clock / of CPU here.\n")
    print(f"| Page | {' | '.join(PERIODS)} |\n|---|---|---|---|")
    for title, (name, query) in cases.items():
        cells = []
        for period in PERIODS:
            runs = (
                time_page(name, query | {"period": period}) for _ in range(arguments.repeats + 1)
            )
            wall, cpu = map(median, zip(*list(runs)[1:], strict=True))
            cells.append(f"{wall:.0f} / {cpu:.0f}")
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
