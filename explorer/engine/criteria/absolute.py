"""Absolute error: a leaf predicts its median, and its error is Σ |y − median|.

Two heaps hold the smaller and the larger half of the values so far. The error is the larger half's
sum less the smaller half's, so each row costs log n, and a sweep n log n.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine import heap
from explorer.engine.compiled import Floats, Ints, inline, kernel
from explorer.engine.entries import ID
from explorer.engine.scan import scan_ordered
from explorer.engine.table import Table

Sums = tuple[int, float]  # how many values there are, and the larger half's sum less the smaller half's


class _Arrays(NamedTuple):
    residual: Floats
    lower: Floats  # negated, so that the largest is on top; it holds the middle value of an odd count
    upper: Floats
    rest: Floats  # rest[i] is the error of the sweep's rows from i on


class Absolute(_Arrays):
    @classmethod
    def for_rows(cls, table: Table, rows: int) -> "Absolute":
        return cls(np.empty(rows), np.empty(rows // 2 + 1), np.empty(rows // 2 + 1), np.empty(rows))

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        sums = (0, 0.0)
        for i in range(len(y)):
            sums = _add(self, sums, y[i])
        median, error = _median(self, len(y)), 0.0
        for i in range(len(y)):
            self.residual[i] = y[i] - median
            error += abs(y[i] - median)
        return median, error

    def begin_sweep(self, entries: Ints) -> Sums:
        sums = (0, 0.0)
        for i in range(len(entries) - 1, -1, -1):
            sums = _add(self, sums, self.residual[entries[i] & ID])
            self.rest[i] = _error(self, sums)
        return 0, 0.0

    def move_left(self, sums: Sums, row: int) -> Sums:
        return _add(self, sums, self.residual[row])

    def cut_gain(self, sums: Sums, left: int, rows: int) -> float:
        return self.rest[0] - self.rest[left] - _error(self, sums)

    def target_lean(self, row: int) -> float:
        return self.residual[row]

    scan_groups = scan_ordered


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
