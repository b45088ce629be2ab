"""Results worth keeping, within a bound on their size."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")
_ALWAYS_KEPT = 12  # whatever they weigh: what one page needs at once


class Store:
    """A least-recently-used cache. Keys name the content that a result came from, never a sample of it."""

    def __init__(self, most_bytes: int, most_items: int) -> None:
        self.most_bytes, self.most_items = most_bytes, most_items
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        found: T | None = self.peek(key)
        return self.put(key, make()) if found is None else found

    def put(self, key: Hashable, value: T) -> T:
        size = weigh(value)
        with self._lock:
            self._bytes += size - self._items.pop(key, (None, 0))[1]
            self._items[key] = value, size
            while len(self._items) > self.most_items or (
                self._bytes > self.most_bytes and len(self._items) > _ALWAYS_KEPT
            ):
                self._bytes -= self._items.popitem(last=False)[1][1]
        return value

    def clear(self) -> None:
        with self._lock:
            self._items.clear()
            self._bytes = 0


def weigh(value: Any, depth: int = 6) -> int:
    """Roughly the bytes that a result holds, leaving out the table that it was made from."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame):
        return 8 * value.size
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, tuple | list):
        parts: Any = value
    else:
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        parts = [
            part for name, part in fields.items() if name not in ("table", "schema", "feature", "source")
        ]
    return 64 + (sum(weigh(part, depth - 1) for part in parts) if depth else 0)


SHARED = Store(200_000_000, 600)  # for built-in data only
