"""How much one request, and one token, may ask."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil, prod

from fastapi import HTTPException
from msgspec.structs import replace

from chunav.answers import Question
from chunav_core.errors import ChunavError
from chunav_store.questions.groups import PERIODS, Grouping
from chunav_store.questions.listing import count_posts
from chunav_store.questions.trends import trends

REQUESTS_A_MINUTE = 600
AT_ONCE = 4
LONGEST_LIST = 1_000
DEEPEST_OFFSET = 10_000
MOST_GROUPS = 250_000
MOST_EXPORTED = 200_000
MOST_VALUES, LONGEST_VALUE = 100, 1_000  # of one parameter


class Pace:
    """Counts each caller's requests in the current minute."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._minute = clock, 0.0
        self._requests: Counter[str] = Counter()

    def count(self, caller: str) -> None:
        minute, second = divmod(self._clock(), 60)
        if minute != self._minute:
            self._minute, self._requests = minute, Counter()
        self._requests[caller] += 1
        if self._requests[caller] > REQUESTS_A_MINUTE:
            wait = {"retry-after": str(ceil(60 - second))}
            raise HTTPException(429, f"more than {REQUESTS_A_MINUTE} requests in a minute", wait)


def check_groups(question: Question, by: Sequence[Grouping]) -> None:
    """Each grouping is quick to size alone, and their product bounds the answer."""
    if len(by) < 2:
        return
    database, selection, zone = question
    rolled_up = replace(selection, search="", message="")
    sizes = {grouping: len(trends(database, [grouping], rolled_up, zone)) for grouping in by}
    periods = max((sizes.pop(period) for period in PERIODS if period in sizes), default=1)
    if (groups := periods * prod(sizes.values())) > MOST_GROUPS:
        raise ChunavError(
            f"this could have {groups:,} rows, and the limit is {MOST_GROUPS:,}; "
            "narrow `since` and `until`, or group by less"
        )


def check_export(question: Question) -> None:
    if count_posts(question.database, question.selection, most=MOST_EXPORTED + 1) > MOST_EXPORTED:
        raise ChunavError(
            f"more than {MOST_EXPORTED:,} posts match; narrow `since` and `until`, "
            "or use `chunav export`"
        )
