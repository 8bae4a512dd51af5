"""Run `python -m benchmarks.chaos`. The exit status is 1 unless every check passes."""

import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated

import typer

from benchmarks.accuracy import print_table
from benchmarks.chaos.faults import schedule
from benchmarks.chaos.run import run
from benchmarks.chaos.stage import Strike
from benchmarks.chaos.verifier import verify
from tests.support.kafka import Kafka
from tests.support.postgres import Postgres


def tell(strike: Strike) -> None:
    flow = f"{strike.done:,} posts done, {strike.in_flight:,} in flight"
    print(f"{strike.seconds:5.0f} s  {strike.what}: {flow}", flush=True)


def main(
    posts: Annotated[int, typer.Option(min=2_000)] = 200_000,
    faults: Annotated[int, typer.Option(min=1)] = 34,
    seed: int = 0,
    work: Annotated[Path, typer.Option(help="Keeps the input and the logs.")] = Path("runs"),
) -> None:
    began = time.monotonic()
    work.mkdir(parents=True, exist_ok=True)
    folder = Path(mkdtemp(prefix="chaos-", dir=work.resolve()))
    print(f"Seed {seed}. The logs are in {folder}.", flush=True)
    with ExitStack() as stack:
        kafka = stack.enter_context(closing(Kafka(Path(stack.enter_context(TemporaryDirectory())))))
        postgres, calm = (stack.enter_context(closing(Postgres())) for _ in range(2))
        plan = schedule(faults, seed)
        outcome = run(folder, kafka, postgres, calm.new_database(), posts, plan, seed, tell)
        checks = verify(outcome.evidence)
    print()
    print_table(["Check", "Expected", "Missing", "Extra"], checks)
    refused = sum(status != 200 for status, _ in outcome.evidence.alerts)
    print(f"The channel refused {refused} alerts. {len(outcome.exits)} processes ended unasked.")
    for line in filter(None, [*outcome.exits, outcome.stalled]):
        print(f"  {line}")
    passed = all(check.passed for check in checks) and not outcome.stalled
    print(f"{'Passed' if passed else 'FAILED'} in {time.monotonic() - began:.0f} s.")
    raise typer.Exit(not passed)


typer.run(main)
