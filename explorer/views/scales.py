"""Where a column's values go along an axis, and how that axis is marked."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats, Ints
from explorer.engine.features import Feature
from explorer.engine.slices import MOST_CATEGORIES, category_axis, span
from explorer.engine.table import Table
from explorer.export.wording import date, value_text
from explorer.views.charts import axis, caption, named_ticks, padded
from explorer.views.labels import abridged, feature_name
from explorer.views.markup import is_wide, shortened, width
from explorer.views.palette import FAINT, MUTED, PAPER

_UPRIGHT, _LEVEL = 24, 44  # the width of an axis's name


@dataclass(frozen=True)
class Scale:
    """Where a column's values go along an axis. Missing numbers get a strip past the largest."""

    feature: Feature
    low: float
    high: float
    codes: Floats | None = None  # the categories that have a place, NaN among them for "missing"
    gaps: bool = False
    short_name: str = ""  # for an upright axis

    @classmethod
    def of(cls, table: Table, j: int, gaps: bool = True) -> "Scale":
        feature, name = table.schema.features[j], feature_name(table.schema, j, _UPRIGHT)
        if feature.grouped:
            return replace(cls.of_codes(feature, category_axis(table, j).probes), short_name=name)
        return cls(feature, *span(table, j), gaps=gaps and feature.gaps, short_name=name)

    @classmethod
    def of_codes(cls, feature: Feature, codes: Floats | Ints) -> "Scale":
        return cls(feature, -0.5, len(codes) - 0.5, codes.astype(float))

    @classmethod
    def of_target(cls, table: Table, values: Floats) -> "Scale":
        target = table.schema.target
        if target.labels:
            return cls.of_codes(target, np.arange(len(target.labels)))
        return cls(target, *padded(values))

    @property
    def end(self) -> float:
        return min(self.high + (self.high / 2 - self.low / 2) * 0.22, 1.797e308) if self.gaps else self.high

    @property
    def long_labels(self) -> bool:
        """Names, dates, or numbers such as years that differ only in their last digits."""
        far = max(abs(self.low), abs(self.high)) > 100 * (self.high - self.low)
        return self.codes is not None or self.feature.kind == "date" or far

    def place(self, values: Floats, rows: Ints | None = None, upright: bool = False) -> Floats:
        """Positions of values; with their `rows`, categories are spread out. NaN is not drawn."""
        if self.codes is None:
            return np.where(np.isnan(values), self.high / 2 + self.end / 2, values) if self.gaps else values
        at = pd.Index(self.codes).get_indexer(pd.Index(values))
        return np.where(at < 0, np.nan, at) + (0 if rows is None else _jitter(rows, upright))

    def axis(self, upright: bool = False, **more: Any) -> dict[str, Any]:
        most, name = _UPRIGHT if upright else _LEVEL, self.feature.name
        title = shortened((self.short_name or abridged((name,), most)[0]) if upright else name, most)
        ticks: dict[str, Any] = {}
        if self.codes is not None:
            names = [value_text(self.feature, code) for code in self.codes[: MOST_CATEGORIES + 1]]
            ticks = {"showgrid": False} | _category_ticks(names, upright)
            shown = np.count_nonzero(~np.isnan(self.codes))
            if not ticks["tickvals"] or shown == MOST_CATEGORIES < self.feature.n_codes:
                title = f"{shortened(title, most - 12)} ({shown} of {self.feature.n_codes:,})"
        elif self.feature.kind == "date":
            unit = next((u for u in (86400, 3600, 60, 1) if self.high - self.low > 5 * u), 1e-6)
            at = np.linspace(self.low, self.high, 9)[1::2] // unit * unit
            ticks = {"tickvals": at.tolist(), "ticktext": [date(seconds) for seconds in at]}
        elif self.long_labels:
            ticks = {"exponentformat": "none", "nticks": 6}
        return axis(title, 60, range=[self.low, self.end], **(ticks | more))

    def gap_strip(self) -> dict[str, list[Any]]:
        """The shapes and annotations that mark off the missing values."""
        if not self.gaps:
            return {"shapes": [], "annotations": []}
        ends = {"x0": self.high, "x1": self.end, "yref": "y domain", "y0": 0, "y1": 1}
        shape = {"type": "rect", "fillcolor": FAINT, "opacity": 0.2, "line": {"width": 0}, "layer": "below"}
        at = self.high / 2 + self.end / 2
        text = caption("missing", at, 1, MUTED, yref="y domain", yanchor="top", bgcolor=PAPER)
        return {"shapes": [shape | ends], "annotations": [text]}


def _category_ticks(names: list[str], upright: bool) -> dict[str, Any]:
    """Level if the names fit side by side, slanted if there are few, and left out if there are too many."""
    if upright:
        return named_ticks(names if len(names) <= 12 else [], 14)
    if len(names) * (max(map(width, names), default=0) + 1) <= 62:
        return named_ticks(names, 62) | {"tickangle": 0}
    if len(names) <= 5 and any(map(is_wide, names)):
        return named_ticks(names, 48 // len(names) - 1) | {"tickangle": 0}
    return named_ticks(names if len(names) <= 14 else [], 14) | {"tickangle": -25}


def _jitter(rows: Ints, upright: bool) -> Floats:
    """A fixed offset within ±0.3 for each row. The two axes' irrational steps fill a square evenly."""
    return (rows * (0.7548776662 if upright else 0.6180339887) % 1 - 0.5) * 0.6
