"""Impurity of classes: a leaf predicts its majority, and its error is rows × impurity.

With class counts c in n rows, that is n − Σ c²/n for Gini, and n log₂ n − Σ c log₂ c for entropy.
A row that crosses the cut changes one count on each side, so a cut costs the same for any number
of classes. The running sums are integers: they gather no rounding error on the way.
"""

from typing import NamedTuple, Self

import numpy as np

from explorer.engine.compiled import Floats, Ints, inline
from explorer.engine.entries import ID
from explorer.engine.memory import prefetch
from explorer.engine.scan import N_SUBSETS, scan_tallied
from explorer.engine.table import Table


class _Arrays(NamedTuple):
    label: Ints  # of each row
    local: Ints  # each class's new number; -1 between nodes
    code: Ints  # the class that has each new number
    total: Ints
    left: Ints
    found: Ints  # how many classes there are, the majority's new number, and Gini's Σ c²
    room: Floats
    xlogx: Ints  # for entropy: c log₂ c for every count c, as a whole number of `unit`s
    unit: float


class Counts(_Arrays):
    """The classes in one node, numbered afresh so that absent ones cost nothing."""

    @classmethod
    def for_rows(cls, table: Table, rows: int) -> Self:
        classes = len(table.schema.classes)
        local, code, total, left = np.full((4, classes), -1, np.int64)
        found, room = np.zeros(3, np.int64), np.empty((N_SUBSETS + 12, classes))
        return cls(
            np.empty(rows, np.uint16), local, code, total, left, found, room, np.empty(0, np.int64), 1.0
        )

    def foresee_row(self, row: int) -> None:
        prefetch(self.label, row)

    def target_lean(self, row: int) -> float:
        """Categories go in order of their share of the majority class, which is exact for two classes."""
        return 1.0 if self.label[row] == self.found[1] else 0.0

    scan_groups = scan_tallied

    def tally_room(self) -> tuple[Floats, int]:
        return self.room, self.found[0]

    def add_to_tally(self, entries: Ints, out: Floats) -> None:
        for i in range(len(entries)):
            out[self.label[entries[i] & ID]] += 1.0


@inline
def _count(counts: Counts, y: Floats) -> float:
    """Count a node's classes. Return the majority; of tied classes, the first in sorted order."""
    found = best = 0
    for i in range(len(y)):
        code = int(y[i]) & ID
        if counts.local[code] < 0:
            counts.local[code], counts.code[found], counts.total[found] = found, code, 0
            found += 1
        counts.label[i] = counts.local[code]
        counts.total[counts.label[i]] += 1
    for c in range(found):
        counts.local[counts.code[c]] = -1
        lead = counts.total[c] - counts.total[best]
        if lead > 0 or (lead == 0 and counts.code[c] < counts.code[best]):
            best = c
    counts.found[0], counts.found[1] = found, best
    return float(counts.code[best])


@inline
def _reset(counts: Counts) -> int:
    for c in range(counts.found[0]):
        counts.left[c] = 0
    return counts.found[2]


@inline
def _cross(counts: Counts, row: int) -> tuple[int, int]:
    """Move a row left, and return how many of its class were on each side before."""
    c = counts.label[row]
    left = counts.left[c]
    counts.left[c] = left + 1
    return left, counts.total[c] - left


class Gini(Counts):
    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        squares = 0
        majority = _count(self, y)
        for c in range(self.found[0]):
            squares += self.total[c] * self.total[c]
        self.found[2] = squares
        return majority, (len(y) * len(y) - squares) / len(y)

    def begin_sweep(self, entries: Ints) -> tuple[int, int, float]:
        squares = _reset(self)
        return 0, squares, squares / len(entries)

    def move_left(self, sums: tuple[int, int, float], row: int) -> tuple[int, int, float]:
        left, right = _cross(self, row)
        return sums[0] + 2 * left + 1, sums[1] - 2 * right + 1, sums[2]

    def cut_gain(self, sums: tuple[int, int, float], left: int, rows: int) -> float:
        a, b = float(left), float(rows - left)
        return (sums[0] * b + sums[1] * a) / (a * b) - sums[2]

    def tally_worth(self, tally: Floats, rows: int) -> float:
        squares = 0.0
        for c in range(len(tally)):
            squares += tally[c] * tally[c]
        return squares / rows


class Entropy(Counts):
    @classmethod
    def for_rows(cls, table: Table, rows: int) -> Self:
        unit = 2.0 ** ((table.n_rows * table.n_rows.bit_length()).bit_length() - 61)
        c = np.arange(rows + 1.0)
        xlogx = np.rint(c * np.log2(np.maximum(c, 1)) / unit).astype(np.int64)
        return super().for_rows(table, rows)._replace(xlogx=xlogx, unit=unit)

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        majority, error = _count(self, y), self.xlogx[len(y)]
        for c in range(self.found[0]):
            error -= self.xlogx[self.total[c]]
        return majority, error * self.unit

    def begin_sweep(self, entries: Ints) -> int:
        _reset(self)
        return self.xlogx[len(entries)]

    def move_left(self, sums: int, row: int) -> int:
        left, right = _cross(self, row)
        f = self.xlogx
        return sums + (f[(left + 1) & ID] - f[left & ID]) + (f[(right - 1) & ID] - f[right & ID])

    def cut_gain(self, sums: int, left: int, rows: int) -> float:
        return (sums - self.xlogx[left & ID] - self.xlogx[(rows - left) & ID]) * self.unit

    def tally_worth(self, tally: Floats, rows: int) -> float:
        total = -self.xlogx[rows]
        for c in range(len(tally)):
            total += self.xlogx[int(tally[c])]
        return total * self.unit
