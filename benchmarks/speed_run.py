"""A whole `chunav run` process, timed from outside on real posts that never repeat a text."""

import csv
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from chunav_classifier.shipped.corpus import read_csv
from chunav_classifier.shipped.streams import STREAMS
from chunav_core.reposts import without_credit
from chunav_core.text import LINK, MENTION, WORD, normalise

Rows = Sequence[dict[str, str]]


class Run(NamedTuple):
    seconds: float
    stored: int
    filtered: int
    peak_bytes: int


def distinct_rows(data: Path, most: int) -> Rows:
    """A seeded sample, in the streams' order, in which no two posts have the same words."""
    first: dict[tuple[str, ...], dict[str, str]] = {}
    for name in STREAMS:
        for row in read_csv(data / "streams" / f"{name}.csv"):
            text = MENTION.sub(" ", LINK.sub(" ", without_credit(normalise(row["text"]))))
            first.setdefault(tuple(WORD.findall(text.casefold())), row)
    rows = list(first.values())
    return [rows[n] for n in sorted(Random(0).sample(range(len(rows)), min(most, len(rows))))]


def write_rows(path: Path, rows: Rows) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def time_run(posts: Path, options: Sequence[str], work: Path) -> Run:
    """Into a new SQLite file, with the built-in campaign.

    Python keeps its bytecode in `work`, as it does beside the code after `pip install`.
    """
    unset = ("CHUNAV_", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    environment["PYTHONPYCACHEPREFIX"] = str(work.resolve() / "bytecode")
    command = [sys.executable, "-m", "chunav", "run", str(posts.resolve()), *options]
    sizes = [0]
    with TemporaryDirectory(dir=work) as folder:
        start = time.perf_counter()
        with psutil.Popen(
            command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
        ) as process:
            threading.Thread(target=_watch_memory, args=(process, sizes), daemon=True).start()
            _, said = process.communicate()
        seconds = time.perf_counter() - start
    counts = re.search(r"stored (\d+), duplicate 0, filtered (\d+)", said)
    if process.returncode or not counts:
        raise RuntimeError(said)
    return Run(seconds, int(counts[1]), int(counts[2]), max(sizes))


def _watch_memory(process: psutil.Process, sizes: list[int]) -> None:
    """The resident memory of the process and its children. What they share counts in each."""
    while process.is_running():
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            sizes.append(sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
