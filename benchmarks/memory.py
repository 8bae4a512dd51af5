"""The resident memory of `chunav run` and of a worker, along a million posts that all differ.

Run `python benchmarks/memory.py`. Both go at once, so the times mean nothing.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer
from accuracy import print_table

from benchmarks.deployment import Deployment
from chunav.demo.election import invent_posts
from chunav_core.post import Post
from tests.support.kafka import Kafka
from tests.support.postgres import Postgres
from tests.support.posts import NOON, post, write_posts

PARTS = 10
_SYLLABLES = [consonant + vowel for consonant in "bdghjklmnprstvy" for vowel in "aeiou"]


def distinct_posts(count: int) -> Iterator[Post]:
    """Each has a new word, hashtag, author and place, so that no cache stops being fed."""
    random, texts = Random(0), cycle(p.text for p in invent_posts(NOON, NOON + timedelta(days=2)))
    for number in range(count):
        word, tag, place = ("".join(random.choices(_SYLLABLES, k=5)) for _ in range(3))
        text = f"{word} {next(texts)} #{tag}"
        yield post(number, text, number / 100, author=f"invented_{number}", location=place)


def resident_bytes(pid: int) -> int:
    """With its children's. 0 once it has ended."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(member.memory_info().rss for member in [process, *process.children()])
    return 0


def stored_in(path: Path) -> int:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT max(seq) FROM posts").fetchone()[0] or 0
    return 0


def main(
    posts: Annotated[int, typer.Option(min=PARTS)] = 1_000_000,
    work: Annotated[Path, typer.Option(help="Needs a few GB meanwhile.")] = Path("runs"),
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    peaks = [[0, 0] for _ in range(PARTS)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=work.resolve())))
        kafka = stack.enter_context(closing(Kafka(folder)))
        url = stack.enter_context(closing(Postgres())).new_database()
        deployment = stack.enter_context(closing(Deployment(folder, kafka, url)))
        file, laptop = write_posts(folder / "posts.csv", distinct_posts(posts)), folder / "run.db"
        _, worker, run = started = [
            deployment.shell.start(*command, env=deployment.env)
            for command in (
                ["ingest", file],
                ["worker", "--no-filter"],
                ["run", file, "--no-filter", "--db", f"sqlite:///{laptop}"],
            )
        ]

        def sample() -> bool:
            if failed := next((process for process in started if process.poll()), None):
                raise RuntimeError(failed.output())
            stored = [stored_in(laptop) if laptop.exists() else 0, deployment.progress()]
            for column, (process, done) in enumerate(zip([run, worker], stored, strict=True)):
                row = peaks[max(0, done - 1) * PARTS // posts]
                row[column] = max(row[column], resident_bytes(process.pid))
            return stored[1] == posts and run.poll() == 0

        deployment.wait(sample, "the posts", 0.5)
    print_table(
        ["Up to post", "`chunav run`, peak MB", "Worker, peak MB"],
        (
            [f"{posts * part // PARTS:,}", *(f"{size / 1e6:,.0f}" for size in row)]
            for part, row in enumerate(peaks, 1)
        ),
    )


if __name__ == "__main__":
    typer.run(main)
