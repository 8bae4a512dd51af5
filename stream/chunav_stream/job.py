"""A piece of periodic work."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple


class Job(NamedTuple):
    """`run` must be safe to kill at any point, and to overlap with a slow run of itself."""

    name: str
    period: timedelta
    run: Callable[[], object]
