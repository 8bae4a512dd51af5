"""`chunav run` beside one int8 XLM-R, with each model's accuracy, as the table of docs/speed.md.

Run `python benchmarks/speed.py DATA` on an idle machine. DATA is the folder that docs/training.md
describes.
"""

from enum import StrEnum
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated

import typer
from accuracy import TESTS, contenders, print_table
from speed_peer import peer_speeds
from speed_run import Run, distinct_rows, time_run, write_rows

from chunav_classifier import Classifier
from chunav_classifier.shipped.corpus import labelled

GOALS = {"light": "40 times, under 1 GB", "ensemble": "5 times, under 4 GB"}
SHOWN_TESTS = ("CHUNAV hate, macro F1", "CHUNAV target, macro F1", "Tanglish, macro F1")
WARM_UP_POSTS = 100


class Row(StrEnum):
    LIGHT = "light"
    LIGHT_NO_FILTER = "light-no-filter"
    ENSEMBLE = "ensemble"
    ENSEMBLE_NO_FILTER = "ensemble-no-filter"

    @property
    def model(self) -> str:
        return self.partition("-")[0]

    @property
    def options(self) -> list[str]:
        return ["--model", self.model] + ["--no-filter"] * (self != self.model)


def spread(speeds: list[float]) -> str:
    middle = f"{median(speeds):,.0f}"
    return f"{middle} ({min(speeds):,.0f} to {max(speeds):,.0f})" if speeds[1:] else middle


def speed_cells(runs: list[Run], peer: float) -> list[object]:
    """A post counts whether it was stored or filtered out."""
    speeds = [(run.stored + run.filtered) / run.seconds for run in runs]
    return [
        f"{runs[0].stored:,}",
        f"{runs[0].filtered:,}",
        f"{median(run.seconds for run in runs):.1f}",
        spread(speeds),
        f"{median(speeds) / peer:.1f}",
        f"{max(run.peak_bytes for run in runs) / 1e9:.2f}",
    ]


def accuracy_cells(model: Classifier, data: Path) -> list[float]:
    tests = {title: (name, test) for title, name, test in TESTS}
    chosen = ((labelled(data, name, "dev"), test) for name, test in map(tests.get, SHOWN_TESTS))
    return [test(examples, model.scores(examples.texts)) for examples, test in chosen]


def main(
    data: Path,
    work: Annotated[Path, typer.Option(help="Keeps the peer's export.")] = Path("runs"),
    only: Annotated[list[Row] | None, typer.Option(help="A row to run. Repeatable.")] = None,
    repeats: Annotated[int, typer.Option(min=1)] = 3,
    posts: Annotated[int, typer.Option(min=1)] = 30_000,
    peer: str = "FacebookAI/xlm-roberta-base",
    peer_posts: Annotated[int, typer.Option(min=1)] = 1_000,
    accuracy: bool = True,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    rows = distinct_rows(data, posts)
    sample = [row["text"] for row in Random(0).sample(rows, min(peer_posts, len(rows)))]
    by_size = peer_speeds(peer, sample, work, repeats)
    header = [f"{peer}, int8, {len(sample):,} posts: batch size", "Posts/s"]
    print_table(header, [[size, spread(speeds)] for size, speeds in by_size.items()])
    best = max(map(median, by_size.values()))

    file = write_rows(work / "speed-posts.csv", rows)
    few = write_rows(work / "speed-warm-up.csv", rows[:WARM_UP_POSTS])
    runs = {}
    for row in only or Row:
        time_run(few, row.options, work)  # downloads encoders and compiles bytecode
        runs[row] = [time_run(file, row.options, work) for _ in range(repeats)]

    models = contenders(work) if accuracy else {}
    header = ["`chunav run`", "Stored", "Filtered out", "Seconds", "Posts/s", "Times the peer"]
    print_table(
        [*header, "Peak GB", "Goal", *SHOWN_TESTS * accuracy],
        (
            [f"`{' '.join(row.options)}`", *speed_cells(own, best), GOALS[row.model]]
            + (accuracy_cells(models[f"`{row.model}`"], data) if accuracy else [])
            for row, own in runs.items()
        ),
    )


if __name__ == "__main__":
    typer.run(main)
