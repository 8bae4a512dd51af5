"""Progress, on standard error."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

Step = TypeVar("Step")
_console = Console(stderr=True)


def report(message: str) -> None:
    _console.out(message, highlight=False)


def steps(items: Sequence[Step], title: str) -> Iterable[Step]:
    """The items, under a bar if there is a terminal."""
    quiet = not _console.is_terminal
    return track(items, escape(title), console=_console, transient=True, disable=quiet)
