"""The month's reads, counted in the cursor so that a restart forgets none."""

import threading
from datetime import timedelta
from typing import Any

from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.source import Trouble


class Budget:
    """Counts every post that X sends, repeats and quoted ones too, which X may not charge for."""

    def __init__(self, monthly_reads: int) -> None:
        self._monthly_reads = monthly_reads
        self._lock = threading.Lock()

    def left(self, feed: Feed) -> int:
        month, reads = feed.cursor.get("reads", ("", 0))
        return self._monthly_reads - (int(reads) if month == f"{feed.now():%Y-%m}" else 0)

    def charge(self, feed: Feed, page: dict[str, Any]) -> None:
        data, included = page.get("data") or [], page.get("includes") or {}
        posts = [*(data if isinstance(data, list) else [data])]
        posts += included.get("tweets") or included.get("posts") or []
        count = len({post.get("id") for post in posts if isinstance(post, dict)})
        with self._lock:
            reads = self._monthly_reads - self.left(feed) + count
            feed.move({"reads": [f"{feed.now():%Y-%m}", reads]})

    def spent(self, feed: Feed) -> Trouble:
        """What to raise when nothing is left: it waits for the next month."""
        now = feed.now()
        first = (now.replace(day=1) + timedelta(days=32)).replace(day=1, hour=0, minute=0, second=0)
        return Trouble(
            f"the budget of {self._monthly_reads:,} reads is spent until {first:%d %B}; "
            "raise `monthly_reads` to go on",
            wait=(first - now).total_seconds(),
        )
