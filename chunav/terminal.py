"""Messages and progress, on standard error."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Text that cannot move the cursor or restyle a terminal."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)


@contextmanager
def file_progress(paths: Sequence[Path]) -> Iterator[dict[Path, Callable[[int], None]]]:
    """A bar for each file. Yields what to tell how many bytes have been read."""
    from rich.markup import escape

    with _bars() as progress:

        def bar(path: Path) -> Callable[[int], None]:
            size = path.stat().st_size if path.is_file() else None
            task = progress.add_task(escape(one_line(path.name)), total=size)
            return lambda done: progress.update(task, completed=done)

        yield {path: bar(path) for path in paths}


@contextmanager
def count_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar whose end may move. Yields what to tell how many are done, and of how many."""
    with _bars() as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(
            task, completed=done, total=total, description=f"{label} {done:,} of {total:,}"
        )


def _bars() -> "Progress":
    """Drawn only on a terminal."""
    from rich.progress import Progress

    console = _console()
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


@cache
def _console() -> "Console":
    """One for all bars, so that they can nest."""
    from rich.console import Console

    return Console(stderr=True)
