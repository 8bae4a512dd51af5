"""What a live source is."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import ClassVar

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_core.pulse import Pulse
from chunav_ingest.sources.feed import Feed
from chunav_store.database import Database
from chunav_store.sources import Health

log = logging.getLogger(__name__)

LOOK_BACK = timedelta(days=1)  # how far a polled source reads back when it has no cursor
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)

Task = Callable[[Feed], float]
"""One round of work, which may block for ever. Returns the seconds to rest before the next.

After an exception it is called again, with back-off, and goes on from the feed's cursor.
"""


class Source(ABC):
    """Raises ChunavError at once if a key is missing. Makes no contact until a task runs."""

    name: ClassVar[str]

    def __init__(self, campaign: Campaign, database: Database) -> None:
        self.campaign = campaign
        self.database = database
        self.delivered = 0
        self.rejected = 0  # rows of files, and a platform's malformed items
        self.pulse = Pulse()  # of the delivering
        self.feed: Feed | None = None  # while it is followed

    def health(self) -> Health:
        return self.feed.health if self.feed else Health()

    @abstractmethod
    def tasks(self) -> list[Task]:
        """Each gets a thread, so that one's wait or failure does not hold up another."""

    @contextmanager
    def skipping_malformed(self) -> Iterator[None]:
        """Around the reading of one frame or post, which must not cost the ones after it."""
        try:
            yield
        except MALFORMED as error:
            self.rejected += 1
            log.warning("%s: skipped a malformed item (%s)", self.name, type(error).__name__)


class Trouble(ChunavError):
    """A failure at the service: its HTTP `status`, its name for the `reason`, and any `wait`."""

    def __init__(
        self, message: str, status: int | None = None, reason: str = "", wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.reason, self.wait = status, reason, wait


def one_line(text: str) -> str:
    """Others' words, made fit for a log."""
    return "".join(c if c.isprintable() else " " for c in text[:500])
