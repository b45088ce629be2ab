"""The parts that every plotly figure here is made of. Figures are plain dicts, which are quick to build."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats, Ints
from explorer.engine.features import Feature
from explorer.engine.slices import MOST_CATEGORIES, category_axis, span
from explorer.engine.table import Table
from explorer.export.wording import date, value_text
from explorer.views.board import Figure
from explorer.views.labels import abridged, feature_name
from explorer.views.markup import for_plotly, is_wide, shortened, swatch, width
from explorer.views.palette import CARD, CLASSES, FAINT, GRID, INK, MUTED, PAPER, class_colour

MOST_POINTS = 2000
_UPRIGHT, _LEVEL = 24, 44  # the width of an axis's name
Trace = dict[str, Any]


def figure(data: list[Trace], **layout: Any) -> Figure:
    base = {
        "margin": {"l": 52, "r": 12, "t": 8, "b": 40},
        "font": {"color": INK, "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": CARD, "bordercolor": FAINT, "font": {"color": INK}},
    }
    return {"data": data, "layout": base | layout}


def axis(title: str, most: int = _LEVEL, /, **more: Any) -> dict[str, Any]:
    style = {"type": "linear", "gridcolor": GRID, "linecolor": FAINT, "showline": True, "zeroline": False}
    named = {
        "title": {"text": for_plotly(title, most), "standoff": 6, "font": {"size": 13}},
        "tickfont": {"color": MUTED},
    }
    huge = max(map(abs, more.get("range") or [0])) >= 1e9  # as `wording.number` writes them
    return style | named | {"automargin": True, "exponentformat": "e" if huge else "SI"} | more


def named_ticks(names: list[str], most: int = 18) -> dict[str, Any]:
    texts = [for_plotly(name, 2 * most) for name in abridged(tuple(names), most)]
    return {"tickvals": list(range(len(names))), "ticktext": texts}


def _category_ticks(names: list[str], upright: bool) -> dict[str, Any]:
    """Level if the names fit side by side, slanted if there are few, and left out if there are too many."""
    if upright:
        return named_ticks(names if len(names) <= 12 else [], 14)
    if len(names) * (max(map(width, names), default=0) + 1) <= 62:
        return named_ticks(names, 62) | {"tickangle": 0}
    if len(names) <= 5 and any(map(is_wide, names)):
        return named_ticks(names, 48 // len(names) - 1) | {"tickangle": 0}
    return named_ticks(names if len(names) <= 14 else [], 14) | {"tickangle": -25}


def line(x: Any, y: Any, colour: str, width: float = 2.5, /, **style: Any) -> Trace:
    pen = {"color": colour, "width": width} | {
        key: style.pop(key) for key in ("dash", "shape") if key in style
    }
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": pen, "hoverinfo": "skip"} | style


def dots(x: Any, y: Any, colour: str, size: float = 7, opacity: float = 1, /, **style: Any) -> Trace:
    marker = {"color": colour, "size": size, "opacity": opacity, "symbol": style.pop("symbol", "circle")}
    marker |= {"line": {"color": style.pop("ring"), "width": 1}} if "ring" in style else {}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "hoverinfo": "skip",
    } | style


def rows_as_dots(x: Floats, y: Floats, colour: str, shown: int, opacity: float = 0.75, **style: Any) -> Trace:
    """Rows of a table, sized for `shown` in all. The canvas paints a "cloud" itself, which is quicker."""
    size = 11 if shown <= 30 else 7 if shown <= 400 else 4.5
    return dots(x, y, colour, size, opacity if shown <= 400 else opacity * 0.7, meta="cloud", **style)


def segments(x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[Floats, Floats]:
    """Many separate strokes as one line's x and y."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    gap = np.full(len(x0), np.nan)
    return np.stack([x0, x1, gap], axis=1).ravel(), np.stack([y0, y1, gap], axis=1).ravel()


def level(y: float, colour: str, dash: str = "dash", ref: str = "") -> dict[str, Any]:
    """A shape: a line right across the plot."""
    ends = {"xref": f"x{ref} domain", "x0": 0, "x1": 1, "yref": f"y{ref}", "y0": y, "y1": y}
    return {"type": "line", "line": {"color": colour, "width": 1.5, "dash": dash}} | ends


def caption(text: str, x: float, y: float, colour: str, **place: Any) -> dict[str, Any]:
    """An annotation with no arrow."""
    return {
        "text": for_plotly(text, 80),
        "x": x,
        "y": y,
        "showarrow": False,
        "font": {"color": colour},
    } | place


def padded(values: Floats, share: float = 0.06) -> tuple[float, float]:
    """An axis range that holds these values."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = (high / 2 - low / 2) * 2 * share or max(abs(low) * share, 0.5)
    return max(low - margin, -1.79e308), min(high + margin, 1.79e308)


def sample(rows: Ints | int, most: int = MOST_POINTS) -> Ints:
    """At most so many of the rows: the same ones each time, and in step with no pattern in the table."""
    count = rows if isinstance(rows, int) else len(rows)
    picks = np.arange(count) if count <= most else np.random.default_rng(0).choice(count, most, replace=False)
    return picks if isinstance(rows, int) else rows[picks]


def sampled_note(shown: int, rows: int) -> str:
    return f" {shown:,} of {rows:,} rows are drawn; every row is scored." if shown < rows else ""


def jitter(rows: Ints, salt: float = 0.6180339887) -> Floats:
    """A fixed offset within ±0.3 for each row, so that equal values can be told apart."""
    return (rows * salt % 1 - 0.5) * 0.6


def class_key(target: Feature) -> str:
    keys = [
        swatch(class_colour(code), value_text(target, code))
        for code in range(len(target.labels))[: len(CLASSES)]
    ]
    more = len(target.labels) - len(keys)
    return "".join(keys) + (f'<span class="key">and {more} more, in the same colours</span>' if more else "")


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
        return (
            cls.of_codes(target, np.arange(len(target.labels)))
            if target.labels
            else cls(target, *padded(values))
        )

    @property
    def end(self) -> float:
        return min(self.high + (self.high / 2 - self.low / 2) * 0.22, 1.797e308) if self.gaps else self.high

    @property
    def long_labels(self) -> bool:
        """Names, dates, or numbers such as years that differ only in their last digits."""
        far = max(abs(self.low), abs(self.high)) > 100 * (self.high - self.low)
        return self.codes is not None or self.feature.kind == "date" or far

    def place(self, values: Floats, rows: Ints | None = None, salt: float = 0.6180339887) -> Floats:
        """Positions of values; with their `rows`, categories are spread out. NaN is not drawn."""
        if self.codes is None:
            return np.where(np.isnan(values), self.high / 2 + self.end / 2, values) if self.gaps else values
        at = pd.Index(self.codes).get_indexer(pd.Index(values))
        return np.where(at < 0, np.nan, at) + (0 if rows is None else jitter(rows, salt))

    def axis(self, upright: bool = False, **more: Any) -> dict[str, Any]:
        most, name = _UPRIGHT if upright else _LEVEL, self.feature.name
        title = shortened((self.short_name or abridged((name,), most)[0]) if upright else name, most)
        ticks: dict[str, Any] = {}
        if self.codes is not None:
            ticks = {"showgrid": False} | _category_ticks(
                [value_text(self.feature, code) for code in self.codes[:41]], upright
            )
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
        shape = {
            "type": "rect",
            "fillcolor": FAINT,
            "opacity": 0.2,
            "line": {"width": 0},
            "layer": "below",
        } | ends
        at = self.high / 2 + self.end / 2
        text = caption("missing", at, 1, MUTED, yref="y domain", yanchor="top", bgcolor=PAPER)
        return {"shapes": [shape], "annotations": [text]}
