"""What each process keeps between requests. A key names its value's content, so nothing is ever invalidated."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")
MOST_VALUES, FEWEST_VALUES = 100, 3


class Cache(Generic[Value]):
    """The most recently used values that fit in a budget: many small ones, or a few large ones."""

    def __init__(self, megabytes: int, size: Callable[[Value], int]) -> None:
        """`size` gives a value's bytes, counting what its use will add to it."""
        budget = megabytes * 10**6

        def charge(value: Value) -> int:
            return min(max(size(value), budget // MOST_VALUES), budget // FEWEST_VALUES)

        self._values: LRUCache[Hashable, Value] = LRUCache(budget, charge)
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        """Returns the value that is kept, so that threads which made one at the same time go on with the same."""
        with self._lock:
            return self._values.setdefault(key, value)

    def fetch(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self.get(key)
        return self.put(key, make()) if value is None else value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
