"""Ingest, Kafka, workers and Postgres beside `chunav run`, as docs/speed.md describes.

Run `python benchmarks/speed_kafka.py DATA` on an idle machine. DATA is as for speed.py.
"""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from accuracy import print_table
from speed_run import distinct_rows, time_run, write_rows

from benchmarks.deployment import Deployment
from chunav_core.campaign import load_campaign
from chunav_core.post import Event
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.files import PostFile
from chunav_ingest.producer import Producer
from tests.support.kafka import Kafka
from tests.support.postgres import Postgres

EARLIER_POSTS = 1_000
LATENCY_SECONDS = 20  # at most


def time_file(deployment: Deployment, file: Path, posts: int, workers: int) -> float:
    """From starting `ingest` and so many more workers, to the commit of the last post."""
    total, began = deployment.done() + posts, time.perf_counter()
    for _ in range(workers):
        deployment.start("worker")
    ingest = deployment.shell.start("ingest", file, env=deployment.env)
    deployment.wait(lambda: ingest.poll() or deployment.progress() >= total, "the posts", 0.05)
    seconds = time.perf_counter() - began
    if ingest.wait() or deployment.exits or deployment.done() != total:
        raise RuntimeError(f"{ingest.output()} {deployment.exits}")
    return seconds


def latencies(deployment: Deployment, posts: Sequence[Event], rate: float) -> list[float]:
    """Of each stored post, from when it was due at the ingestor until another connection saw it."""
    settings = BrokerSettings.from_environment(environment=deployment.env)
    pause, total = load_campaign().batch.wait_seconds, deployment.done() + len(posts)
    due = {post.key: number / rate for number, post in enumerate(posts)}
    [(last,)], found = deployment.sql("SELECT max(seq) FROM posts"), []

    def send() -> None:
        """As a live source does: all that has arrived, and then a pause."""
        sent = 0
        while sent < len(posts):
            time.sleep(pause)
            arrived = int((time.perf_counter() - began) * rate) + 1
            producer.send_posts(posts[sent:arrived])
            sent = arrived

    def look() -> bool:
        nonlocal last
        is_all = deployment.progress() >= total
        rows = deployment.sql("SELECT seq, key FROM posts WHERE seq > %s ORDER BY seq", last)
        now, last = time.perf_counter() - began, rows[-1][0] if rows else last
        found.extend(now - due[key] for _, key in rows)
        return is_all

    with closing(Producer(settings)) as producer, ThreadPoolExecutor(1) as pool:
        began = time.perf_counter()
        sending = pool.submit(send)
        deployment.wait(lambda: (sending.done() and sending.result()) or look(), "the posts", 0.05)
    return found


def main(
    data: Path,
    work: Annotated[Path, typer.Option(help="Keeps the input.")] = Path("runs"),
    posts: Annotated[int, typer.Option(min=100)] = 30_000,
    workers: Annotated[int, typer.Option(min=1)] = 2,
    model: str = "light",
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    work, rows = work.resolve(), distinct_rows(data, posts + EARLIER_POSTS)
    step = -(-len(rows) // EARLIER_POSTS)
    earlier = write_rows(work / "kafka-earlier.csv", rows[::step])
    del rows[::step]
    file = write_rows(work / "kafka-posts.csv", rows)
    time_run(earlier, ["--model", model], work)  # downloads encoders and compiles bytecode
    alone = median(time_run(file, ["--model", model], work).seconds for _ in range(3))

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=work)))
        kafka = stack.enter_context(closing(Kafka(folder, durable=True)))
        postgres = stack.enter_context(closing(Postgres(durable=True)))

        def deploy(name: str) -> closing[Deployment]:
            """With a topic model already learnt, so that each post is given its topic."""
            new = Deployment(folder / name, kafka, postgres.new_database(), {"CHUNAV_MODEL": model})
            new.shell("run", earlier, env=new.env)
            return closing(new)

        with deploy("running") as deployment:
            deployment.start_workers(workers)
            running = time_file(deployment, file, len(rows), workers=0)
        with deploy("cold") as deployment:
            cold = time_file(deployment, file, len(rows), workers)
        with deploy("paced") as deployment:
            deployment.start_workers(workers)
            rate = len(rows) / running / 2
            paced = list(PostFile(file, load_campaign().zone))[: int(rate * LATENCY_SECONDS)]
            seconds = latencies(deployment, paced, rate)

    clocks = {
        "`chunav run`, whole process": alone,
        f"Kafka, {workers} workers already running": running,
        f"Kafka, with the start of {workers} workers": cold,
    }
    print_table(
        [f"{len(rows):,} posts, `{model}`", "Seconds", "Posts/s", "Of `run`"],
        ([n, f"{s:.1f}", f"{len(rows) / s:,.0f}", f"{alone / s:.0%}"] for n, s in clocks.items()),
    )
    percentiles = quantiles(seconds, n=100)
    delays = (f"{s:.2f} s" for s in (percentiles[49], percentiles[98], max(seconds)))
    print_table(
        ["Posts/s offered", "Posts stored", "p50", "p99", "Longest"],
        [[f"{rate:,.0f}", f"{len(seconds):,}", *delays]],
    )


if __name__ == "__main__":
    typer.run(main)
