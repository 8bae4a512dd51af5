"""The cost of each stage of a Kafka deployment, from which docs/operations.md is worked out.

Run `python benchmarks/stages.py DATA` on an idle machine. DATA is as for speed.py.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa
import typer
from accuracy import print_table
from speed_run import distinct_rows, write_rows

from chunav_classifier import load_model
from chunav_core.campaign import load_campaign
from chunav_ingest.files import PostFile
from chunav_ingest.records import pack, unpack
from chunav_store.database import Database
from chunav_store.writing.summaries import summarise
from chunav_stream.pipeline import Pipeline
from tests.support.postgres import Postgres

ENSEMBLE_POSTS = 3000
SIZE = sa.text("SELECT pg_database_size(current_database())")


class Clocks:
    """Totals by stage, of this process's CPU time and of the time that passed."""

    def __init__(self) -> None:
        self.cpu, self.wall = Counter[str](), Counter[str]()

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        cpu, wall = time.process_time(), time.perf_counter()
        yield
        self.cpu[stage] += time.process_time() - cpu
        self.wall[stage] += time.perf_counter() - wall


def main(data: Path, posts: int = 30_000) -> None:
    campaign, clock = load_campaign(), Clocks()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        file = write_rows(folder / "posts.csv", distinct_rows(data, posts))
        postgres = stack.enter_context(closing(Postgres(durable=True)))
        database = stack.enter_context(closing(Database(postgres.new_database())))
        with clock("Ingestor: read and pack"):
            records = list(pack(list(PostFile(file, campaign.zone))))
        with clock("Worker: unpack"):
            events = [event for record in records for event in unpack(record)[0]]

        writing = database.writing

        @contextmanager
        def timed_writing() -> Iterator[sa.Connection]:
            with clock("Of that, holding the write lock"), writing() as connection:
                yield connection

        pipeline, [(empty,)] = (
            Pipeline(database, campaign, load_model("light")),
            database.rows(SIZE),
        )
        with pipeline.topics.foreseeing(pipeline.texts_to_come(events)):
            database.writing = timed_writing
            for batch in pipeline.batches(events):
                with clock("Worker: filter, `light`, state and actors"):
                    judged = pipeline.judge(batch)
                with clock("Worker: topics, copies and the write"):
                    pipeline.storer.store(judged)
            database.writing = writing
        with clock("Periodic job: summaries"):
            summarise(database)
        [(full,)] = database.rows(SIZE)

    costs = [[s, *(round(1e6 * t[s] / posts) for t in (clock.cpu, clock.wall))] for s in clock.cpu]
    ensemble, texts = load_model("ensemble"), [post.text for post in events]
    for member in ensemble.panel.members:
        member.logits([""])  # waits until it is built
    sample = texts[:: max(1, posts // ENSEMBLE_POSTS)]
    with clock("ensemble"):
        for batch in pipeline.batches(sample):
            ensemble.judge(batch)
    costs.append(
        ["`ensemble`, classifying alone", round(1e6 * clock.cpu["ensemble"] / len(sample)), ""]
    )
    print_table(["Microseconds a post", "Own CPU", "Elapsed"], costs)
    sizes = [sum(map(len, records)) // posts, (full - empty) // posts]
    print_table(["Bytes a post: Kafka, before compression", "Postgres"], [sizes])


if __name__ == "__main__":
    typer.run(main)
