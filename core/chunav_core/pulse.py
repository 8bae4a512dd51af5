"""A loop's signs of life, for a health check to read."""

import math
import time


class Pulse:
    """Times are those of `time.monotonic`."""

    def __init__(self) -> None:
        self.beat_at = time.monotonic()
        self.refused_at = -math.inf

    def beat(self) -> None:
        """The loop has finished some work, or knows that there is none."""
        self.beat_at, self.refused_at = time.monotonic(), -math.inf

    def refused(self) -> None:
        """A service has turned the work away, and the loop will try again."""
        self.refused_at = time.monotonic()
