"""A binary min-heap in the first `size` places of an array."""

from typing import Any

from explorer.engine.compiled import Ints, inline


@inline
def push(heap: Ints, size: int, value: Any) -> None:
    """Add a value, making the heap one longer."""
    while size and value < heap[(size - 1) >> 1]:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = value


@inline
def replace(heap: Ints, size: int, value: Any) -> Any:
    """Take out the least value and put another in."""
    least, at = heap[0], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += int(heap[min(child + 1, size - 1)] < heap[child])
        if not heap[child] < value:
            break
        heap[at], at = heap[child], child
    heap[at] = value
    return least
