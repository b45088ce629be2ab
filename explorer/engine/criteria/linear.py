"""Model trees: a leaf is a least-squares fit on the numeric features, and its error is Σ residual².

A sweep never refits. It keeps the running sums of squares and products in triangular form, XᵀX =
RᵀDR, and adds a row with Gentleman's square-root-free rotations, which also give that row's share
of the error. Unlike the normal equations, this loses no digits when features are nearly collinear.
"""

from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.engine.compiled import Floats, Ints, inline, kernel
from explorer.engine.criteria.squared import centre
from explorer.engine.entries import ID
from explorer.engine.memory import prefetch
from explorer.engine.scan import scan_ordered
from explorer.engine.table import Table, frozen

_RIDGE = 1e-18  # where D starts: far above the square of rounding noise, far below that of real data
_ALIASED = 1e-14  # a feature with less of its own variance left than this repeats earlier ones
_EXACT = 1e-18  # a fit that leaves less of the target's variance than this is exact
SLOPE, CENTRE, FILL = range(3)


class _Arrays(NamedTuple):
    x: Floats
    numeric: Ints
    model: Floats  # the node's fit: for each numeric feature its SLOPE, CENTRE and FILL for a gap
    scale: Floats
    used: Ints  # the features in the fit: neither constant nor aliased
    width: Ints  # one number: how many those are, and one for the intercept
    design: Floats  # a row for each of the node's: 1, its features scaled to ±1, and its residual
    target: Floats
    rest: Floats  # rest[i] is the error of the sweep's rows from i on
    triangle: Floats  # R above the diagonal, and 1 / D on it
    row: Floats


class Linear(_Arrays):
    @classmethod
    def for_rows(cls, table: Table, rows: int) -> "Linear":
        numeric = np.array(table.schema.numeric, np.int64)
        p = len(numeric)
        limits.check(p, limits.MODEL_FEATURES, "numeric features for a model tree", "Leave some out.")
        model = np.zeros((3, p))
        model[FILL] = table.means[numeric]
        sizes = np.empty(p), np.empty(p, np.int64), np.empty(1, np.int64)
        by_row = np.empty((rows, p + 2)), np.empty(rows), np.empty(rows)
        return cls(table.x, numeric, model, *sizes, *by_row, np.empty((p + 1, p + 2)), np.empty(p + 2))

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        mean, variation = centre(y, self.target)
        _standardise(self, rows)
        while _factor_drops_a_feature(self, len(y)):
            pass
        _solve(self)
        width, beta, error = self.width[0], self.row, 0.0
        for j in range(1, width):
            self.model[SLOPE, self.used[j - 1]] = beta[j] / self.scale[self.used[j - 1]]
        # A child can fit whatever its parent can, so sweeps may fit the residuals in place of y.
        for i in range(len(y)):
            for j in range(width):
                self.design[i, width] -= beta[j] * self.design[i, j]
            error += self.design[i, width] * self.design[i, width]
        return mean + beta[0], error if error > _EXACT * variation else 0.0

    def begin_sweep(self, entries: Ints) -> float:
        error = _clear(self)
        for i in range(len(entries) - 1, -1, -1):
            self.rest[i] = error = error + _include(self, entries[i] & ID)
        return _clear(self)

    def foresee_row(self, row: int) -> None:
        prefetch(self.design[row], 0)

    def move_left(self, sums: float, row: int) -> float:
        return sums + _include(self, row)

    def cut_gain(self, sums: float, left: int, rows: int) -> float:
        return self.rest[0] - self.rest[left] - sums

    def target_lean(self, row: int) -> float:
        return self.target[row]

    scan_groups = scan_ordered


@inline
def _clear(fit: Linear) -> float:
    for j in range(fit.width[0]):
        for k in range(j, fit.width[0] + 1):
            fit.triangle[j, k] = 1 / _RIDGE if k == j else 0.0
    return 0.0


@inline
def _include(fit: Linear, row: int) -> float:
    """Rotate one row into the triangle, and return how much the squared error grows.

    `spread` is 1 + the row's leverage so far. Kept as a sum, it lets no division wait for another.
    """
    width, x, r, spread, weight = fit.width[0] & ID, fit.row, fit.triangle, 1.0, 1.0
    source = fit.design[row]
    for j in range(width):
        lead = source[j]
        pull = lead * r[j, j]
        before, spread = spread, spread + lead * pull
        weight = 1.0 / spread
        keep, take = before * weight, pull * weight
        r[j, j] *= keep
        k = j + 1
        while k <= width:
            value, held = source[k & ID], r[j, k & ID]
            x[k & ID], r[j, k & ID] = value - lead * held, keep * held + take * value
            k += 1
        source = x
    return weight * x[width] * x[width]


@inline
def _solve(fit: Linear) -> None:
    """Leave in `fit.row` the coefficients for the rows included so far, by back-substitution."""
    width, beta = fit.width[0], fit.row
    for j in range(width - 1, -1, -1):
        beta[j] = fit.triangle[j, width]
        for k in range(j + 1, width):
            beta[j] -= fit.triangle[j, k] * beta[k]


@inline
def _standardise(fit: Linear, rows: Ints) -> None:
    """Fill the design matrix with the node's features that vary, centred and scaled."""
    width = 1
    for j in range(len(fit.numeric)):
        values, fill = fit.x[fit.numeric[j]], fit.model[FILL, j]
        low, high, mean = np.inf, -np.inf, 0.0
        for i in range(len(rows)):
            fit.design[i, width] = value = fill if values[rows[i]] != values[rows[i]] else values[rows[i]]
            low, high, mean = min(low, value), max(high, value), mean + value / len(rows)
        fit.model[SLOPE, j], fit.model[CENTRE, j], fit.scale[j] = 0.0, mean, high / 2 - low / 2
        if fit.scale[j] > 0:
            for i in range(len(rows)):
                fit.design[i, width] = (fit.design[i, width] / 2 - mean / 2) / fit.scale[j] * 2
            fit.used[width - 1] = j
            width += 1
    for i in range(len(rows)):
        fit.design[i, 0], fit.design[i, width] = 1.0, fit.target[i]
    fit.width[0] = width


@inline
def _factor_drops_a_feature(fit: Linear, rows: int) -> bool:
    """Factor the design matrix. Take out features that earlier ones explain, and say if there were any."""
    _clear(fit)
    for i in range(rows):
        _include(fit, i)
    width, kept = fit.width[0], 1
    for j in range(1, width + 1):
        if j == width or 1 / fit.triangle[j, j] > _ALIASED * rows:
            for i in range(rows if kept < j else 0):
                fit.design[i, kept] = fit.design[i, j]
            if j < width:
                fit.used[kept - 1] = fit.used[j - 1]
                kept += 1
    fit.width[0] = kept
    return kept < width


@kernel
def _fit_each(fit: Linear, y: Floats, rows: Ints, starts: Ints, ends: Ints, models: Floats) -> None:
    for i in range(len(starts)):
        own = rows[starts[i] : ends[i]]
        for k in range(len(own)):
            fit.rest[k] = y[own[k]]
        fit.summarise(fit.rest[: len(own)], own)
        for part in range(3):
            for j in range(len(fit.numeric)):
                models[i, part, j] = fit.model[part, j]


def linear_models(table: Table, rows: Ints, starts: Ints, ends: Ints) -> Floats:
    """The fit to each slice of `rows`, as slices × (SLOPE, CENTRE, FILL) × numeric features."""
    models = np.empty((len(starts), 3, len(table.schema.numeric)))
    fit = Linear.for_rows(table, int((ends - starts).max(initial=0)))
    _fit_each(fit, table.y, frozen(rows), starts.astype(np.int64), ends.astype(np.int64), models)
    return models


@kernel
def _run(fit: Linear, stops: Ints, column: int, out: Floats) -> None:
    done, error = 0, _clear(fit)
    for k in range(len(stops)):
        for row in range(done, stops[k]):
            error += _include(fit, row)
        _solve(fit)
        done, out[0, k], out[1, k] = stops[k], fit.row[column], error


def running_slopes(table: Table, rows: Ints, stops: Ints, feature: int) -> tuple[Floats, Floats]:
    """The slope along one feature and the error of the fit to the first `stops[k]` of `rows`, for each k."""
    fit, out = Linear.for_rows(table, len(rows)), np.empty((2, len(stops)))
    span = np.array([[0], [len(rows)]], np.int64)
    _fit_each(
        fit, table.y, frozen(np.array(rows, np.int32)), span[0], span[1], np.empty((1, *fit.model.shape))
    )
    used = fit.numeric[fit.used[: fit.width[0] - 1]].tolist()
    _run(fit, stops.astype(np.int64), used.index(feature) + 1 if feature in used else 0, out)
    if feature not in used:
        return np.zeros(len(stops)), out[1]
    j = table.schema.numeric.index(feature)
    return fit.model[SLOPE, j] + out[0] / fit.scale[j], out[1]
