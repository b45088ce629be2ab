"""The values that each slider offers."""

import math
from typing import Any

from explorer.ui.workspace import Workspace

_LEAF_ROWS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000)
_LIMITS = {
    "max_depth": (*range(11), 12, 15, 20, 30),
    "max_leaves": (*range(1, 11), 12, 16, 24, 32, 64, 128, 256, 1024),
}


def ladder(work: Workspace, name: str) -> list[Any]:
    """Round values of a setting that span its useful range, with the current one among them."""
    now = getattr(work.settings, name)
    if name == "min_gain":
        return sorted({0.0, now, *work.keep(("gains", work.method.name), lambda: _gains(work))})
    if name == "min_leaf":
        return sorted({1, 2, now, *(rows for rows in _LEAF_ROWS if rows <= work.table.n_rows / 2)})
    return [*sorted({*_LIMITS[name], now} - {None}), None]


def _gains(work: Workspace) -> list[float]:
    """For regression, from well under one row's share of the error to all of it."""
    least, most = 0.001, 0.5
    if not work.method.classifies:
        most = float(work.grown(work.settings).records["error"][0]) or 1.0
        least = most / (50 * work.table.n_rows)
    powers = range(math.floor(math.log10(least)), math.floor(math.log10(most)) + 2)
    rungs = (float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5))
    return [rung for rung in rungs if rung <= 2.5 * most]
