"""The methods, each a record for the one grower, and the settings that stop it."""

import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.criteria.absolute import Absolute
from explorer.engine.criteria.classes import Entropy, Gini
from explorer.engine.criteria.linear import Linear
from explorer.engine.criteria.squared import Squared
from explorer.engine.features import kind_of
from explorer.engine.search import Ratings, Rules
from explorer.engine.table import Table, encode, target_column
from explorer.errors import InputError

UNLIMITED = 2**31 - 1
_LARGEST = sys.float_info.max


@dataclass(frozen=True)
class Method:
    name: str
    criterion: Callable[[Table, int], Any]  # work space for scoring nodes of up to so many rows
    leaf: Literal["mean", "median", "line", "majority"]
    impurity: Literal["squared error", "absolute error", "Gini index", "entropy"]
    multiway: bool = False  # a branch a category
    grouped: bool = False  # numbers are treated as categories
    ratio: bool = False  # features are chosen by gain ratio, and thresholds are values of the whole table

    @property
    def classifies(self) -> bool:
        """Gains for classes are means over the rows; for regression they are totals."""
        return self.leaf == "majority"

    def loss(self, predicted: Floats, actual: Floats) -> Floats:
        """Each row's error: misclassified, absolute or squared."""
        if self.classifies:
            return (predicted != actual).astype(np.float64)
        return np.abs(predicted - actual) if self.leaf == "median" else (predicted - actual) ** 2

    def encode(self, frame: pd.DataFrame, target: Hashable) -> Table:
        return encode(frame, target, classes=self.classifies, grouped=self.grouped)


METHODS = {
    method.name: method
    for method in (
        Method("squared_error", Squared.for_rows, "mean", "squared error"),
        Method("absolute_error", Absolute.for_rows, "median", "absolute error"),
        Method("linear", Linear.for_rows, "line", "squared error"),
        Method("gini", Gini.for_rows, "majority", "Gini index"),
        Method("entropy", Entropy.for_rows, "majority", "entropy"),
        Method("id3", Entropy.for_rows, "majority", "entropy", multiway=True, grouped=True),
        Method("c45", Entropy.for_rows, "majority", "entropy", multiway=True, ratio=True),
    )
}


def default_method(frame: pd.DataFrame, target: Hashable) -> str:
    return "squared_error" if kind_of(target_column(frame, target)) == "number" else "gini"


def whole_number(value: Any, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more; it is {value!r}.")
    return int(value)


def amount(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= cast(float, value) <= _LARGEST:
        raise InputError(f"{name} must be a finite number, 0 or more; it is {value!r}.")
    return float(value)


@dataclass(frozen=True)
class Settings:
    """The keyword arguments of `grow`, checked."""

    method: str = "squared_error"
    min_gain: float = 0.0
    min_leaf: int = 1
    max_depth: int | None = None
    max_leaves: int | None = None
    cut: str = "observed"

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}; it is {self.method!r}.")
        if not isinstance(self.cut, str) or self.cut not in ("observed", "midpoint"):
            raise InputError(f"cut must be 'observed' or 'midpoint'; it is {self.cut!r}.")
        object.__setattr__(self, "min_gain", amount(self.min_gain, "min_gain (tolS)"))
        object.__setattr__(self, "min_leaf", whole_number(self.min_leaf, "min_leaf (tolN)", 1))
        for name, least in (("max_depth", 0), ("max_leaves", 1)):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, whole_number(getattr(self, name), name, least))

    def rules(self, table: Table, offered: int | None = None, seed: int = 0) -> Rules:
        """The settings for the kernels."""
        method = METHODS[self.method]
        return Rules(
            min_gain=self.min_gain,
            min_leaf=min(self.min_leaf, UNLIMITED),
            max_depth=UNLIMITED if self.max_depth is None else min(self.max_depth, UNLIMITED),
            max_leaves=min(self.max_leaves or 0, table.n_rows),
            midpoint=self.cut == "midpoint" or method.ratio,
            multiway=method.multiway,
            per_row=method.classifies,
            ratio=method.ratio,
            classes=len(table.schema.classes),
            offered=offered or len(table.x),
            seed=seed,
        )


def ratings_for(table: Table) -> Ratings:
    features = table.schema.features
    grouped = np.array([feature.grouped for feature in features])
    averaged = np.array([feature.n_codes < 0.3 * table.n_rows for feature in features])
    count = len(features)
    return Ratings(grouped, averaged, np.ones(count, bool), np.empty(count), np.ones(count), np.arange(count))
