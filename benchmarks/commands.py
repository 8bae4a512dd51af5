"""Every command and API route on a small and a ten times larger input, as in docs/speed.md.

Run `python benchmarks/commands.py DATA` on an idle machine. DATA is as for speed.py.
"""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import typer
from accuracy import print_table
from speed_run import Rows, distinct_rows, write_rows
from stages import Clocks

from benchmarks.deployment import keeping_bytecode
from tests.support.processes import Shell, free_port, listening, wait_until

COMMANDS = (
    "--help",
    "classify one.csv",
    "classify one.csv --model ensemble",
    "classify posts.csv --format jsonl",
    "run posts.csv",
    "query --by state",
    "query --by hour,target,language",
    "query --by actor --search vote",
    "query --messages 20",
    "export --output out.csv",
    "export --output out.xlsx",
    "export --output out.parquet",
    "topics",
    "topics --rising",
    "topics --tfidf",
    "topics --sweep",
    "alerts backtest",
    "audit draw",
    "brief --day 2022-02-07",
    "evidence create --post 1 --output evidence.zip",
)
PURGE = "purge --before 2020-01-01 --yes"
ROUTES = (
    "query?by=state",
    "query?by=hour&by=actor",
    "posts?search=vote",
    "messages",
    "topics",
    "export?format=csv",
)


def timings(rows: Rows, folder: Path) -> dict[str, float]:
    write_rows(folder / "posts.csv", rows)
    write_rows(folder / "one.csv", rows[:1])
    clock, port, env = Clocks(), free_port(), keeping_bytecode()
    with closing(Shell(folder)) as shell:
        for command in COMMANDS:
            with clock(f"`{command}`"):
                shell(*command.split(), env=env)
        shell.start("api", "--port", port, env=env)
        wait_until(lambda: listening(port))
        with httpx.Client(base_url=f"http://127.0.0.1:{port}/v1/", trust_env=False) as api:
            for route in ROUTES:
                with clock(f"`GET /v1/{route}`"):
                    api.get(route).raise_for_status()
        with clock(f"`{PURGE}`"):
            shell(*PURGE.split(), env=env)
    return clock.wall


def main(data: Path, posts: int = 30_000) -> None:
    columns = []
    for size in (posts // 100, posts // 10, posts):  # the first only compiles bytecode
        with TemporaryDirectory() as folder:
            columns.append(timings(distinct_rows(data, size), Path(folder)))
    _, small, large = columns
    rows = ([name, f"{small[name]:.2f}", f"{large[name]:.2f}"] for name in small)
    print_table(["Seconds", f"{posts // 10:,} posts", f"{posts:,} posts"], rows)


if __name__ == "__main__":
    typer.run(main)
