"""The first rows of a file, which are held to learn what columns it has."""

from collections.abc import Iterator
from itertools import islice
from sys import getsizeof
from typing import TypeVar

from chunav_ingest.rows import Record

T = TypeVar("T")

MOST_ROWS = 1_000
MOST_BYTES = 100_000_000  # of memory


def take_head(items: Iterator[T]) -> list[T]:
    """The rest are left in `items`."""
    head, size = [], 0
    for item in islice(items, MOST_ROWS):
        head.append(item)
        if (size := size + _size(item)) > MOST_BYTES:
            break
    return head


def _size(item: object) -> int:
    size, pending = 0, [item]
    while pending:
        size += getsizeof(part := pending.pop())
        if isinstance(part, dict):
            size += sum(map(len, part))
            pending += part.values()
        elif isinstance(part, Record):  # without its parent, which many records share
            pending.append(part.values)
        elif isinstance(part, list | tuple):
            pending += part
    return size
