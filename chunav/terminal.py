"""Messages and progress, on standard error."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Text that cannot move the cursor or restyle a terminal."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)


@contextmanager
def file_progress(paths: Sequence[Path]) -> Iterator[dict[Path, Callable[[int], None]]]:
    """A bar for each file, on a terminal. Yields what to tell how many bytes have been read."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:

        def bar(path: Path) -> Callable[[int], None]:
            size = path.stat().st_size if path.is_file() else None
            task = progress.add_task(escape(one_line(path.name)), total=size)
            return lambda done: progress.update(task, completed=done)

        yield {path: bar(path) for path in paths}
