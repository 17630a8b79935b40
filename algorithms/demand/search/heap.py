"""A binary min-heap of chunks by rate, in a fixed array. heapq would allocate."""

from typing import Any

from numpy.typing import NDArray

from algorithms.compiled import inlined_step


@inlined_step
def push(heap: NDArray[Any], count: int, rate: float, chunk: int) -> int:
    """Returns the new count."""
    slot = count
    while slot and heap[(slot - 1) // 2].rate > rate:
        heap[slot] = heap[(slot - 1) // 2]
        slot = (slot - 1) // 2
    heap[slot].rate, heap[slot].chunk = rate, chunk
    return count + 1


@inlined_step
def pop(heap: NDArray[Any], count: int) -> tuple[int, int]:
    """Returns the cheapest chunk and the new count."""
    cheapest, count = heap[0].chunk, count - 1
    slot, child = 0, 1
    while child < count:
        child += child + 1 < count and heap[child + 1].rate < heap[child].rate
        if heap[child].rate >= heap[count].rate:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = heap[count]
    return cheapest, count
