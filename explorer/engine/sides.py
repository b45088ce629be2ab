"""What each child would look like under a candidate: its rows, prediction and error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.engine.candidates import FeatureScan, Search
from explorer.engine.compiled import Floats, Ints
from explorer.engine.criteria.absolute import running_medians
from explorer.engine.criteria.linear import running_slopes
from explorer.engine.entries import ID


class Sides(NamedTuple):
    """Arrays of candidates × children."""

    rows: Ints
    value: Floats  # the mean, the median, or the majority's code
    error: Floats  # a total over the child's rows
    detail: Floats  # on a third axis: class counts; or a line's centre and slope along the scanned feature

    def impurity(self) -> Floats:
        return self.error / self.rows

    def height(self, child: int, x: Floats | float) -> Floats:
        """A child's line at `x` of the scanned feature, with the other features at their means."""
        centre, slope = self.detail[:, child].T
        return self.value[:, child] + slope * (x - centre)


def sides(search: Search, feature: int, ks: Ints) -> Sides:
    """The children of candidates `ks`, in rising order, of one feature."""
    scan, first = search.scans[feature], _FIRST_ROWS[search.method.leaf]
    rows, count = scan.sorted_rows, len(search.rows)
    found: list[Sides] = []
    if scan.numeric:  # one pass from each end serves every cut
        for turned in np.unique(scan.missing_left(ks)):
            order = np.roll(rows, scan.scan.gaps * turned)
            left = scan.left[ks[scan.missing_left(ks) == turned]]
            right = Sides(*(part[::-1] for part in first(search, feature, order[::-1], count - left[::-1])))
            found.append(_joined([first(search, feature, order, left), right], np.stack, 1))
    else:
        values = search.table.x[feature][rows]
        for k in ks:
            child = scan.children(k, values)
            groups = np.split(rows[np.argsort(child, kind="stable")], np.bincount(child).cumsum()[:-1])
            found.append(
                _joined([first(search, feature, g, np.array([len(g)])) for g in groups], np.stack, 1)
            )
    return _joined(found, np.concatenate, 0)


def whole(search: Search, feature: int) -> Sides:
    """The node itself, as the only child of one candidate."""
    found = _FIRST_ROWS[search.method.leaf](search, feature, search.rows, np.array([len(search.rows)]))
    return _joined([found], np.stack, 1)


def child_targets(scan: FeatureScan, k: int) -> list[Floats]:
    """The targets on each side of a two-way candidate, in the feature's order."""
    rows = scan.sorted_rows
    child = scan.children(k, scan.table.x[scan.index][rows])
    return [scan.table.y[rows[child == side]] for side in (0, 1)]


def value_range(scan: FeatureScan) -> tuple[float, float]:
    """The node's least and greatest value of a number; NaN if it has none."""
    ends = scan.entries[[0, len(scan.rows) - scan.scan.gaps - 1]]
    low, high = scan.table.x[scan.index][scan.rows[ends & ID]].tolist()
    return low, high


def _joined(parts: list[Sides], join: Callable[..., Floats], axis: int) -> Sides:
    return Sides(*(join(arrays, axis=axis) for arrays in zip(*parts, strict=True)))


def _sums(values: Floats, stops: Ints) -> Floats:
    return np.add.reduceat(values[: stops[-1]], np.append(0, stops[:-1])).cumsum()


def _means(search: Search, feature: int, rows: Ints, stops: Ints) -> Sides:
    """Like its siblings below: describe the first `stops[i]` of `rows`, for each i."""
    origin = search.table.y[rows[0]]
    y = search.table.y[rows] - origin
    mean = _sums(y, stops) / stops
    error = _sums(y * y, stops) - stops * mean * mean
    return Sides(stops, origin + mean, np.where(error > search.tie, error, 0.0), np.empty((len(stops), 0)))


def _medians(search: Search, feature: int, rows: Ints, stops: Ints) -> Sides:
    median, error = running_medians(search.table, rows, stops)
    return Sides(stops, median, np.where(error > search.tie, error, 0.0), np.empty((len(stops), 0)))


def _lines(search: Search, feature: int, rows: Ints, stops: Ints) -> Sides:
    """A least-squares fit passes through the mean of its rows."""
    table = search.table
    slope, error = running_slopes(table, rows, stops, feature)
    x = np.nan_to_num(table.x[feature][rows], nan=table.means[feature])
    centre = _sums(x / len(rows), stops) / stops * len(rows)  # divided first, so that the sum cannot overflow
    mean = _means(search, feature, rows, stops).value
    return Sides(stops, mean, np.where(error > search.tie, error, 0.0), np.stack([centre, slope], axis=1))


def _majorities(search: Search, feature: int, rows: Ints, stops: Ints) -> Sides:
    classes = len(search.table.schema.classes)
    stretch = np.repeat(np.arange(len(stops)), np.diff(stops, prepend=0))
    cells = stretch * classes + search.table.y[rows[: stops[-1]]].astype(np.intp)
    counts = np.bincount(cells, minlength=len(stops) * classes).reshape(-1, classes).cumsum(axis=0)
    shares = counts / stops[:, None]
    terms = (
        -shares * np.log2(np.where(counts, shares, 1))
        if search.method.impurity == "entropy"
        else shares * (1 - shares)
    )
    return Sides(
        stops, counts.argmax(axis=1).astype(float), stops * terms.sum(axis=1) + 0.0, counts.astype(float)
    )


_FIRST_ROWS = {"mean": _means, "median": _medians, "line": _lines, "majority": _majorities}
