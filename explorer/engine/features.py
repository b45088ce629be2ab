"""A column as the engine sees it: every value a float, and NaN where it is missing.

Numbers stand for themselves, dates are seconds since 1970, and categories are their place in `labels`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.rounding import short_threshold
from explorer.errors import InputError

Kind = Literal["number", "date", "category"]
UNSEEN = -1  # the code of a category that training never saw
MOST_VALUES = 12  # ID3 puts numbers with more distinct values than this in bins
BINS = 5


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind
    labels: tuple[Any, ...] = ()  # categories, sorted
    edges: tuple[float, ...] | None = None  # of binned numbers or dates: bin k is (edges[k-1], edges[k]]
    gaps: bool = False  # whether any training row lacked a value

    @property
    def grouped(self) -> bool:
        """Whether values are codes (of categories or bins), split by membership and not by order."""
        return self.kind == "category" or self.edges is not None

    @property
    def n_codes(self) -> int:
        return len(self.labels) if self.edges is None else len(self.edges) + 1

    @cached_property
    def _codes(self) -> dict[Any, int]:
        by_text = {_text(label): code for code, label in enumerate(self.labels)}
        return by_text | {label: code for code, label in enumerate(self.labels)}

    def encode(self, column: pd.Series) -> Floats:
        """New values in this feature's terms. The number 7 and the text "7" are one category."""
        if self.kind == "category":
            (codes, values), seen = _factorize(column, self.name), self._codes
            known = [seen[value] if value in seen else seen.get(_text(value), UNSEEN) for value in values]
            return np.array([*known, np.nan])[codes]
        numbers = _seconds(column, self.name) if self.kind == "date" else _numbers(column, self.name)
        return numbers if self.edges is None else _bin(numbers, self.edges)


def kind_of(column: pd.Series) -> Kind:
    """Numeric columns are numbers and datetime columns dates; all else, booleans too, is categories."""
    found = pd.api.types.infer_dtype(column)
    if found in ("floating", "integer", "mixed-integer-float", "decimal"):
        return "number"
    return "date" if found in ("datetime64", "datetime", "date") else "category"


def learn(column: pd.Series, name: str, kind: Kind) -> tuple[Feature, Floats]:
    """The feature that describes a training column, and the column in its terms."""
    if kind != "category":
        values = Feature(name, kind).encode(column)
        return Feature(name, kind, gaps=bool(np.isnan(values).any())), values
    codes, labels = _factorize(column, name)
    try:
        order = sorted(range(len(labels)), key=labels.__getitem__)
    except TypeError:  # text mixed with numbers
        order = sorted(range(len(labels)), key=lambda code: str(labels[code]))
    feature = Feature(name, kind, tuple(labels[code] for code in order), gaps=bool((codes < 0).any()))
    return feature, np.append(np.argsort(order), np.nan)[codes]


def learn_grouped(column: pd.Series, name: str, kind: Kind) -> tuple[Feature, Floats]:
    """As `learn`, for ID3: a few distinct numbers become categories, and more become quantile bins."""
    feature, values = learn(column, name, kind)
    if kind == "category":
        return feature, values
    present = values[~np.isnan(values)]
    distinct = np.unique(present)
    if len(distinct) > MOST_VALUES:
        edges = np.unique(np.quantile(present, np.arange(1, BINS) / BINS, method="inverted_cdf"))
        edges = np.unique(np.minimum(edges, distinct[-2]))  # the last bin is never empty
        gaps = distinct[np.searchsorted(distinct, edges) + 1] / 2 - edges / 2
        if kind == "number":  # so that an edge can be printed in full
            grains = (np.frexp(gaps)[1] - 1).tolist()
            edges = np.array(
                [short_threshold(*pair, False) for pair in zip(edges.tolist(), grains, strict=True)]
            )
    elif kind == "date":
        edges = distinct[:-1]
    else:
        return learn(column, name, "category")
    return replace(feature, edges=tuple(edges.tolist())), _bin(values, edges)


def _bin(values: Floats, edges: Any) -> Floats:
    return np.where(np.isnan(values), np.nan, np.searchsorted(edges, values))


def _text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _factorize(column: pd.Series, name: str) -> tuple[Any, list[Any]]:
    try:
        codes, values = pd.factorize(column)
    except TypeError as error:
        raise InputError(f"Column '{name}' holds lists or the like. Give each cell one value.") from error
    if isinstance(values.dtype, pd.StringDtype):
        return codes, values.tolist()
    labels = [value.item() if isinstance(value, np.generic) else value for value in values.tolist()]
    return codes, [label if isinstance(label, str | int | float) else str(label) for label in labels]


def _numbers(column: pd.Series, name: str) -> Floats:
    try:
        if column.dtype.kind in "mMc":
            raise TypeError(f"it holds {column.dtype}")
        values = column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Column '{name}' must hold numbers: {error}. Correct or empty the cell.") from error
    if np.isinf(values).any():
        raise InputError(f"Column '{name}' holds infinity. Replace it with a number, or empty the cell.")
    return values


def _seconds(column: pd.Series, name: str) -> Floats:
    """Dates with a time zone count in UTC."""
    try:
        if kind_of(column) == "number" and column.notna().any():
            raise ValueError("numbers are not dates")
        dates = pd.to_datetime(column, format="ISO8601", utc=True).dt.tz_localize(None).dt.as_unit("us")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Column '{name}' must hold dates. Write them like 2024-01-31.") from error
    return np.where(dates.isna(), np.nan, dates.to_numpy().view(np.int64) / 1e6)
