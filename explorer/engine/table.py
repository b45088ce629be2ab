"""A DataFrame encoded for growing: one float matrix, a row of it a feature."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer import limits
from explorer.engine.compiled import Flags, Floats
from explorer.engine.features import Feature, kind_of, learn, learn_grouped
from explorer.errors import InputError

_SQUARABLE = 1e140  # a target's square, summed over rows, must neither overflow nor vanish


@dataclass(frozen=True)
class Schema:
    """What a model knows of the table it was grown on."""

    features: tuple[Feature, ...]
    target: Feature

    @property
    def classes(self) -> tuple[Any, ...]:
        """The class labels in sorted order; empty for regression."""
        return self.target.labels

    @cached_property
    def numeric(self) -> list[int]:
        """The features that are ordered: numbers and dates."""
        return [j for j, feature in enumerate(self.features) if not feature.grouped]

    def index(self, name: str) -> int:
        for j, feature in enumerate(self.features):
            if feature.name == name:
                return j
        raise InputError(f"There is no feature named '{name}'. Choose one of the model's features.")

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows as a matrix. Columns match by name, and others are ignored."""
        columns = _columns(frame, [feature.name for feature in self.features])
        matrix = _float_view(frame, [columns[feature.name] for feature in self.features])
        if matrix is not None and all(f.kind == "number" and not f.grouped for f in self.features):
            return matrix
        return _stack([f.encode(frame[columns[f.name]]) for f in self.features])

    def labelled(self, frame: pd.DataFrame) -> "Table":
        """New rows with their targets, such as test rows. Rows with no target are left out."""
        column = frame[_columns(frame, [self.target.name])[self.target.name]]
        known = column.notna().to_numpy()
        return Table(self, self.encode(frame[known]), self.target.encode(column[known]), int((~known).sum()))

    def decode(self, values: Floats) -> Any:
        """Predictions in the target's own terms."""
        return pd.Series(self.classes).to_numpy()[values.astype(np.intp)] if self.classes else values


@dataclass(frozen=True, eq=False)
class Table:
    schema: Schema
    x: Floats  # features × rows
    y: Floats
    left_out: int = 0  # rows of the DataFrame that had no target
    source: pd.DataFrame | None = None  # `x` may view this; while it is held, pandas copies before an edit

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @cached_property
    def bounds(self) -> Floats:
        """Each feature's smallest and largest value; NaN where it has none."""
        return np.stack([np.fmin.reduce(self.x, axis=1), np.fmax.reduce(self.x, axis=1)], axis=1)

    @cached_property
    def varying(self) -> list[int]:
        """The features that could be split: not those with one value throughout."""
        gaps = np.array([feature.gaps for feature in self.schema.features])
        low, high = self.bounds.T
        return np.flatnonzero((low < high) | (gaps & (low == high))).tolist()

    @cached_property
    def typical(self) -> Floats:
        """A middling row: each number's median, and each category column's commonest value."""
        row = np.full(len(self.x), np.nan)
        for j, values in enumerate(self.x):
            present = values[~np.isnan(values)]
            if len(present) and self.schema.features[j].grouped:
                row[j] = np.bincount(present.astype(int)).argmax()
            elif len(present):
                row[j] = np.quantile(present, 0.5, method="lower")
        return row

    @cached_property
    def means(self) -> Floats:
        """Each feature's mean, which stands in for a missing value in a linear leaf."""
        counts = [max(1, np.count_nonzero(~np.isnan(values))) for values in self.x]
        return np.array([np.nansum(values / count) for values, count in zip(self.x, counts, strict=True)])

    def values_below(self, feature: int, midpoints: Floats) -> Floats:
        """C4.5's thresholds: the feature's largest values that are not above the midpoints."""
        values = np.sort(self.x[feature])
        below = values[np.searchsorted(values, midpoints, "right") - 1]
        return np.where(np.isfinite(midpoints), below, midpoints)


def target_column(frame: pd.DataFrame, target: Hashable) -> pd.Series:
    return frame[_columns(frame, [str(target)])[str(target)]]


def rows_with_target(frame: pd.DataFrame, target: Hashable) -> Flags:
    known = target_column(frame, target).notna().to_numpy()
    if not known.any():
        raise InputError(f"No row has a value for the target '{target}'. Choose another target, or add rows.")
    return known


def encode(frame: pd.DataFrame, target: Hashable, *, classes: bool, grouped: bool = False) -> Table:
    """Encode a training table. With `classes` the target is categories; with `grouped`, every feature."""
    column = target_column(frame, target)
    limits.check_shape(*frame.shape)
    names = [name for text, name in _columns(frame, list(map(str, frame))).items() if text != str(target)]
    if not names:
        raise InputError(f"The table has no column but the target '{target}'. Add a feature column.")
    known = rows_with_target(frame, target)
    if not known.all():
        frame, column = frame[known], column[known]
    goal, y = _target(column, str(target), classes)
    matrix = None if grouped else _float_view(frame, names)
    if matrix is None:
        read = learn_grouped if grouped else learn
        learned = [read(frame[name], str(name), kind_of(frame[name])) for name in names]
        features, matrix = [feature for feature, _ in learned], _stack([values for _, values in learned])
    else:
        gaps = np.isnan(matrix.max(axis=1)).tolist()
        features = [Feature(str(name), "number", gaps=gap) for name, gap in zip(names, gaps, strict=True)]
    return Table(
        Schema(tuple(features), goal), matrix, np.array(y), int((~known).sum()), frame.copy(deep=False)
    )


def _target(column: pd.Series, name: str, classes: bool) -> tuple[Feature, Floats]:
    numeric = kind_of(column) == "number"
    if not numeric and not classes:
        raise InputError(f"The target '{name}' is not numeric. Choose a method for classes, such as gini.")
    if numeric:
        feature, y = learn(column, name, "number")
    if classes:
        feature, y = learn(column, name, "category")
        remedy = "Choose a target with fewer distinct values, or a regression method."
        limits.check(len(feature.labels), limits.CLASSES, f"classes in '{name}'", remedy)
    elif max(y.max(), -y.min()) > _SQUARABLE or 0 < np.ptp(y) < 1 / _SQUARABLE:
        raise InputError(f"The target '{name}' is too large or too small to square. Rescale it.")
    return feature, y


def _columns(frame: pd.DataFrame, wanted: list[str]) -> dict[str, Hashable]:
    """The frame's column labels by their text, having checked that each wanted one is there once."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not {type(frame).__name__}. Wrap it in pd.DataFrame.")
    texts = pd.Index([str(name) for name in frame.columns], dtype=object)
    if twice := sorted(set(texts[texts.duplicated()]) & set(wanted)):
        raise InputError(f"More than one column is named '{twice[0]}'. Give each column its own name.")
    columns = dict(zip(texts, frame.columns, strict=True))
    if absent := [name for name in wanted if name not in columns]:
        raise InputError(f"The table has no column named {', '.join(map(repr, absent))}. Add or rename it.")
    return columns


def _float_view(frame: pd.DataFrame, names: list[Hashable]) -> Floats | None:
    """The columns as a matrix, without a copy where pandas allows, if all are finite floats or NaN."""
    wanted = set(names)
    if not all(dtype == np.float64 for name, dtype in frame.dtypes.items() if name in wanted):
        return None
    leading = list(frame.columns[: len(names)]) == names
    matrix = np.ascontiguousarray((frame.iloc[:, : len(names)] if leading else frame[names]).to_numpy().T)
    return None if np.isinf(matrix).any() else frozen(matrix)


def _stack(columns: list[Floats]) -> Floats:
    return frozen(np.stack(columns))


def frozen(array: Any) -> Any:
    """A read-only view. Numba compiles apart for read-only arrays, so every matrix is made one."""
    view = array.view()
    view.flags.writeable = False
    return view
