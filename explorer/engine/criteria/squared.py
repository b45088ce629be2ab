"""Least squares: a leaf predicts its mean, and its error is Σ (y − mean)².

If the first i of a node's n rows have residuals that sum to s, the rest sum to −s, and cutting there
lowers the error by s²/i + s²/(n − i). So one running sum scores every cut.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, inline
from explorer.engine.entries import ID
from explorer.engine.memory import prefetch, scratch
from explorer.engine.scan import N_SUBSETS, scan_tallied
from explorer.engine.table import Table


@inline
def centre(y: Floats, residual: Floats) -> tuple[float, float]:
    """Write y − mean, and return the mean and Σ (y − mean)².

    Measuring from the first value keeps the digits of a target far from zero, and makes the error
    of equal targets exactly 0.
    """
    origin, total, error = y[0], 0.0, 0.0
    for i in range(len(y)):
        total += y[i] - origin
    mean = total / len(y)
    for i in range(len(y)):
        residual[i] = r = y[i] - origin - mean
        error += r * r
    return origin + mean, error


class _Arrays(NamedTuple):
    residual: Floats
    weight: Floats  # 1/i + 1/(n − i), the same for every feature
    room: Floats


class Squared(_Arrays):
    @classmethod
    def for_rows(cls, table: Table, rows: int) -> "Squared":
        return cls(scratch(rows), scratch(rows), np.empty((N_SUBSETS + 12, 1)))

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        n = float(len(y))
        for i in range(1, len(y)):
            self.weight[i & ID] = n / (i * (n - i))
        return centre(y, self.residual)

    def begin_sweep(self, entries: Ints) -> float:
        return 0.0

    def foresee_row(self, row: int) -> None:
        prefetch(self.residual, row)

    def move_left(self, sums: float, row: int) -> float:
        return sums + self.residual[row]

    def cut_gain(self, sums: float, left: int, rows: int) -> float:
        return sums * sums * self.weight[left & ID]

    def target_lean(self, row: int) -> float:
        return self.residual[row]

    scan_groups = scan_tallied

    def tally_room(self) -> tuple[Floats, int]:
        return self.room, 1

    def add_to_tally(self, entries: Ints, out: Floats) -> None:
        total = 0.0
        for i in range(len(entries)):
            total += self.residual[entries[i] & ID]
        out[0] += total

    def tally_worth(self, tally: Floats, rows: int) -> float:
        return tally[0] * tally[0] / rows
