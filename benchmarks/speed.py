"""`chunav run` beside one int8 XLM-R, with each model's accuracy, as the table of docs/speed.md.

Run `python benchmarks/speed.py DATA` on an idle machine. DATA is the folder that docs/training.md
describes.
"""

import os
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated, NamedTuple

import typer
from accuracy import TESTS, contenders, print_table
from speed_peer import peer_speeds
from speed_run import Run, distinct_rows, time_run, write_rows

from chunav_classifier import Classifier
from chunav_classifier.shipped.corpus import labelled

PEER = "FacebookAI/xlm-roberta-base"
SHOWN_TESTS = ("CHUNAV hate, macro F1", "CHUNAV target, macro F1", "Tanglish, macro F1")
WARM_UP_POSTS = 100


class Row(NamedTuple):
    options: str
    contender: str
    goal: str = ""


ON_CPU = {
    "light": Row("--model light", "`light`", "40 times, under 1 GB"),
    "light-no-filter": Row("--model light --no-filter", "`light`"),
    "ensemble": Row("--model ensemble", "`ensemble`", "5 times, under 4 GB"),
    "ensemble-no-filter": Row("--model ensemble --no-filter", "`ensemble`"),
}
ON_GPU = {
    "every-member": Row("--model ensemble --every-member --no-filter", "every member", "2 times"),
    "ensemble": Row("--model ensemble --no-filter", "`ensemble`"),
}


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
    only: Annotated[list[str] | None, typer.Option(help="A row to run. Repeatable.")] = None,
    repeats: Annotated[int, typer.Option(min=1)] = 3,
    posts: Annotated[int, typer.Option(min=1)] = 30_000,
    peer_posts: Annotated[int, typer.Option(min=1)] = 1_000,
    gpu: bool = False,
    accuracy: bool = True,
) -> None:
    table = ON_GPU if gpu else ON_CPU
    if unknown := set(only or ()) - table.keys():
        raise typer.BadParameter(f"no row {min(unknown)}; there are {', '.join(table)}")
    work.mkdir(parents=True, exist_ok=True)
    rows = distinct_rows(data, posts)
    sample = Random(0).sample(rows, min(peer_posts, len(rows)))
    if gpu:
        from speed_gpu import agreement, pipeline_speeds

        by_size = pipeline_speeds([row["text"] for row in rows], repeats)
        alike = agreement(write_rows(work / "speed-sample.csv", sample))
        print_table(["Posts", "Flagged alike on CPU and GPU"], [[len(sample), alike]])
    else:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        by_size = peer_speeds(PEER, [row["text"] for row in sample], work, repeats)
    header = ["The peer's batch size", "Posts/s"]
    print_table(header, [[size, spread(speeds)] for size, speeds in by_size.items()])
    best = max(map(median, by_size.values()))

    file = write_rows(work / "speed-posts.csv", rows)
    few = write_rows(work / "speed-warm-up.csv", rows[:WARM_UP_POSTS])
    runs = {}
    for row in (table[name] for name in only or table):
        time_run(few, row.options.split(), work)  # downloads encoders and compiles bytecode
        runs[row] = [time_run(file, row.options.split(), work) for _ in range(repeats)]

    models = contenders(work) if accuracy else {}
    header = ["`chunav run`", "Stored", "Filtered out", "Seconds", "Posts/s", "Times the peer"]
    print_table(
        [*header, "Peak GB", "Goal", *SHOWN_TESTS * accuracy],
        (
            [f"`{row.options}`", *speed_cells(own, best), row.goal]
            + (accuracy_cells(models[row.contender], data) if accuracy else [])
            for row, own in runs.items()
        ),
    )


if __name__ == "__main__":
    typer.run(main)
