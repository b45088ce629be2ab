"""Absolute error: a leaf predicts its median, and its error is Σ |y − median|.

Two heaps hold the smaller and the larger half of the values so far. The error is the larger half's
sum less the smaller half's, so each row costs log n, and a sweep n log n.

A cut gains what each side saves by having its own median in place of the node's. A side saves nothing
unless more than half of it lies above the node's median, or more than half below. Counting shows that
without the heaps, which spares most of the work when the target has few values.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine import heap
from explorer.engine.compiled import Floats, Ints, inline, kernel
from explorer.engine.entries import ID
from explorer.engine.memory import scratch
from explorer.engine.scan import scan_ordered
from explorer.engine.table import Table

Sums = tuple[int, float]  # how many values there are, and the larger half's sum less the smaller half's


class _Arrays(NamedTuple):
    residual: Floats
    lower: Floats  # negated, so that the largest is on top; it holds the middle value of an odd count
    upper: Floats
    saved: Floats  # saved[0, i] is what the sweep's first i rows save, and saved[1, i] its last i
    strays: Ints  # one number: the node's rows above its median or those below, whichever are more


class Absolute(_Arrays):
    @classmethod
    def for_rows(cls, table: Table, rows: int) -> "Absolute":
        half, saved = rows // 2 + 1, scratch(2 * rows).reshape(2, rows)
        return cls(scratch(rows), scratch(half), scratch(half), saved, np.empty(1, np.int64))

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        sums = (0, 0.0)
        for i in range(len(y)):
            sums = _add(self, sums, y[i])
        median, error, above, below = _median(self, len(y)), 0.0, 0, 0
        for i in range(len(y)):
            self.residual[i] = y[i] - median
            error += abs(y[i] - median)
            above, below = above + int(y[i] > median), below + int(y[i] < median)
        self.strays[0] = max(above, below)
        return median, error

    def begin_sweep(self, entries: Ints) -> tuple[int, int]:
        return _savings(self, entries, 0), _savings(self, entries, 1)

    def foresee_row(self, row: int) -> None:
        """The sweep reads no row: `begin_sweep` has done that."""

    def move_left(self, sums: tuple[int, int], row: int) -> tuple[int, int]:
        return sums

    def cut_gain(self, sums: tuple[int, int], left: int, rows: int) -> float:
        gain = self.saved[0, left & ID] if left <= sums[0] else 0.0
        return gain + self.saved[1, (rows - left) & ID] if rows - left <= sums[1] else gain

    def target_lean(self, row: int) -> float:
        return self.residual[row]

    scan_groups = scan_ordered


@inline
def _savings(halves: Absolute, entries: Ints, side: int) -> int:
    """Fill saved[side] as far as the longest side that saves anything, and return its length."""
    first, onward, saved = side * (len(entries) - 1), 1 - 2 * side, halves.saved[side]
    above = below = longest = 0
    for count in range(1, min(len(entries), 2 * halves.strays[0])):
        residual = halves.residual[entries[(first + onward * (count - 1)) & ID] & ID]
        above, below = above + int(residual > 0), below + int(residual < 0)
        longest = count if 2 * max(above, below) > count else longest
    sums, error = (0, 0.0), 0.0
    for count in range(1, longest + 1):
        residual = halves.residual[entries[(first + onward * (count - 1)) & ID] & ID]
        sums, error = _add(halves, sums, residual), error + abs(residual)
        saved[count & ID] = error - _error(halves, sums)
    return longest


@inline
def _add(halves: Absolute, sums: Sums, value: float) -> Sums:
    """The halves grow in turn. A value that belongs in the other half pushes out that half's top."""
    count, spread = sums
    grows, other, sign = (
        (halves.upper, halves.lower, 1.0) if count & 1 else (halves.lower, halves.upper, -1.0)
    )
    value *= sign
    if count and -value > other[0]:
        top = heap.replace(other, (count + 1) >> 1, -value)
        spread, value = spread - value - top, -top
    heap.push(grows, count >> 1, value)
    return count + 1, spread + value


@inline
def _error(halves: Absolute, sums: Sums) -> float:
    return sums[1] - halves.lower[0] if sums[0] & 1 else sums[1]


@inline
def _median(halves: Absolute, count: int) -> float:
    return -halves.lower[0] if count & 1 else (halves.upper[0] - halves.lower[0]) / 2


@kernel
def _run(halves: Absolute, y: Floats, stops: Ints, out: Floats) -> None:
    sums = (0, 0.0)
    for k in range(len(stops)):
        while sums[0] < stops[k]:
            sums = _add(halves, sums, y[sums[0]])
        out[0, k], out[1, k] = _median(halves, sums[0]), _error(halves, sums)


def running_medians(table: Table, rows: Ints, stops: Ints) -> tuple[Floats, Floats]:
    """The median and the error of the first `stops[k]` of `rows`, for each k."""
    out, origin = np.empty((2, len(stops))), table.y[rows[0]]
    _run(Absolute.for_rows(table, len(rows)), table.y[rows] - origin, stops.astype(np.int64), out)
    return origin + out[0], out[1]
