"""Open each dashboard page in Chromium, on millions of posts in Postgres, and time it.

python benchmarks/scale.py postgresql://user@host/name

An empty database is first filled with invented posts. Exits with 1 if a target is missed.
"""

import argparse
import shutil
import signal
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from statistics import median
from time import perf_counter
from urllib.parse import urlencode

import httpx
import sqlalchemy as sa
import streamlit as st
from invented_database import BURST, VOCABULARY, fill
from playwright.sync_api import Page, sync_playwright

from chunav_core.campaign import load_campaign
from chunav_dashboard.server import Site, serve
from chunav_store.database import Database
from chunav_store.questions.browse import time_span
from chunav_store.questions.listing import count_posts
from chunav_store.questions.selection import Selection

QUERIES_MS, SEARCH_MS, DRAWN_MS = 300, 1_000, 2_000
LATIN, HINDI, TAMIL = VOCABULARY.values()
PAGES = ("overview", "incidents", "states", "targets", "topics", "copies", "posts", "review")
CASES: dict[str, tuple[str, dict[str, str]]] = {
    **{name.capitalize(): (name, {}) for name in (*PAGES, "reports", "feeds")},
    "Overview, one state": ("overview", {"state": "IN-BR"}),
    "Overview, one language": ("overview", {"language": "hi"}),
    "Copies, flagged or not": ("copies", {"show": "all"}),
    "Posts, flagged": ("posts", {"show": "flagged"}),
    "Posts, rare state, severe": ("posts", {"state": "IN-WB", "severity": "high"}),
    "Posts, actor, identity hate": ("posts", {"actor": "dmk", "show": "identity"}),
    "Search, commonest word": ("posts", {"q": LATIN[0]}),
    "Search, Hindi word": ("posts", {"q": HINDI[200]}),
    "Search, rare Tamil word": ("posts", {"q": TAMIL[9_000]}),
    "Search, two words": ("posts", {"q": f"{HINDI[3]} {HINDI[40]}"}),
    "Search, phrase": ("posts", {"q": f'"{LATIN[0]} {LATIN[1]}"'}),
    "Search, word of one old day": ("posts", {"q": BURST}),
    "Search, absent word": ("posts", {"q": "nowhere"}),
    "Search, filtered": ("posts", {"q": HINDI[0], "state": "IN-WB", "show": "flagged"}),
}
_IS_DRAWN = """() => document.querySelector('[data-test-script-state=notRunning] h1')
    && !document.querySelector('[data-testid=stSkeleton]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
        .every(chart => chart.querySelector('.main-svg'))"""


class TimedDatabase(Database):
    seconds = 0.0  # spent in transactions

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        start = perf_counter()
        with super().transaction() as connection:
            yield connection
        self.seconds += perf_counter() - start


def load(page: Page, database: TimedDatabase, url: str) -> tuple[float, float]:
    """Milliseconds in the database and until the page is drawn, with no answer remembered."""
    page.goto("about:blank")
    st.cache_data.clear()
    database.seconds, start = 0, perf_counter()
    page.goto(url)
    page.wait_for_function(_IS_DRAWN, polling=20, timeout=300_000)
    times = 1_000 * database.seconds, 1_000 * (perf_counter() - start)
    if page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count():
        sys.exit(f"{url} shows an error")
    return times


def time_pages(database: TimedDatabase, address: str, only: str, repeats: int) -> bool:
    """Print the table, and say whether every target was met."""
    httpx.Client(transport=httpx.HTTPTransport(retries=8), timeout=60).get(address)
    last = time_span(database)[1]
    periods = [{"since": (last - timedelta(days=days)).isoformat()} for days in (1, 6.9)]
    print(f"{count_posts(database, Selection()):,} posts. Median ms of queries / until drawn.\n")
    print("| * is over target | Last day | Last week | All time |\n|---|---|---|---|")
    met = True
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name in (name for name in CASES if only in name):
            path, query = CASES[name]
            targets, cells = (SEARCH_MS if "q" in query else QUERIES_MS, DRAWN_MS), []
            for period in (*periods, {"period": "all"}):
                url = f"{address}/{path.removeprefix('overview')}?{urlencode(query | period)}"
                _, *loads = [load(page, database, url) for _ in range(1 + repeats)]
                timed = zip(map(median, zip(*loads, strict=True)), targets, strict=True)
                cells.append(" / ".join(f"{ms:.0f}{'*' * (ms > most)}" for ms, most in timed))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
            met &= "*" not in "".join(cells)
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db")
    parser.add_argument("--posts", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="loads, after one to warm up")
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    arguments = parser.parse_args()
    database = TimedDatabase(arguments.db)
    if not time_span(database):
        fill(database, arguments.posts)
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    with ThreadPoolExecutor() as pool:  # the dashboard needs the main thread
        address = f"http://{host}:{port}"
        timing = pool.submit(time_pages, database, address, arguments.only, arguments.repeats)
        timing.add_done_callback(lambda _: signal.raise_signal(signal.SIGINT))
        serve(Site(database, load_campaign()), host, port)
    sys.exit(not timing.result())


if __name__ == "__main__":
    main()
