"""Photograph the demo, whose posts are all invented, for docs/images/.

python scripts/take_screenshots.py

Needs Chromium on the PATH, and Noto fonts for Devanagari and Tamil.
"""

import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import httpx
from PIL import Image
from playwright.sync_api import Page, sync_playwright

FOLDER = Path(__file__).parents[1] / "docs/images"
DESKTOP, PHONE = 1280, 390
_IS_DRAWN = """() => document.querySelector('[data-test-script-state=notRunning] h1')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
        .every(chart => chart.querySelector('.main-svg'))"""


@contextmanager
def demo() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "chunav", "demo", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            address = f"http://127.0.0.1:{port}"
            with httpx.Client(transport=httpx.HTTPTransport(retries=9), timeout=60) as client:
                client.get(address)
            yield address
        finally:
            process.terminate()


def save(page: Page, name: str, height: int, width: int = DESKTOP) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function(_IS_DRAWN)
    page.mouse.move(0, 0)
    page.wait_for_timeout(2_500)  # charts follow a change of size
    page.wait_for_function(_IS_DRAWN)
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(256, dither=Image.Dither.NONE)
    small.save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with demo() as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        for name, height in (("overview", 1320), ("states", 1000), ("topics", 1180)):
            page.goto(f"{address}/{name.removeprefix('overview')}")
            save(page, name, height)
        page.goto(f"{address}/posts?show=flagged&actor=sumedh-varkhani&q=thief")
        page.get_by_text("Show the text").first.click()
        page.get_by_text("Explain the verdict").first.click()
        page.get_by_text("Votes").wait_for()
        save(page, "posts", 900)
        page.goto(f"{address}/incidents")
        page.get_by_text("Spike in").first.click()
        page.get_by_text("Hour by hour").first.wait_for()
        save(page, "incident", 1050, PHONE)


if __name__ == "__main__":
    main()
