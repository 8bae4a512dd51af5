"""A cache for functions of short strings, whose memory is bounded whatever it is fed."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Memo(dict[str, T]):
    """`memo[key]` is `function(key)`. Unlike `lru_cache`, it never holds on to a long key."""

    def __init__(self, function: Callable[[str], T], size: int, longest_key: int = 100) -> None:
        self._function, self._size, self._longest_key = function, size, longest_key

    def __missing__(self, key: str) -> T:
        value = self._function(key)
        if len(key) <= self._longest_key:
            if len(self) >= self._size:
                self.clear()
            self[key] = value
        return value
