"""The invented election's incidents: a rally, pasted messages, a rumour and a threat."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from math import ceil
from random import Random

from chunav.demo.election import load
from chunav_core.post import Post


def staged_posts(start: datetime, end: datetime, opening: datetime) -> Iterator[Post]:
    """From `start` up to, but not including, `end`, for a demo that opened at `opening`."""
    for name, scene in load("scenes").items():
        first = opening - timedelta(minutes=scene["minutes_ago"])
        last = min(end, first + timedelta(minutes=scene["minutes"])) if "minutes" in scene else end
        pause = timedelta(minutes=1 / scene["per_minute"])
        for number in range(max(ceil((start - first) / pause), 0), ceil((last - first) / pause)):
            random = Random(f"{name} {number}")
            yield Post(
                source="demo",
                id=f"{name}-{number}",
                text=f"{random.choice(scene['texts'])} {random.choice(scene['endings'])}",
                created_at=first + number * pause,
                author=f"invented_{name}_{random.randrange(scene['accounts'])}",
                location=random.choice(scene["locations"]) or None,
            )
