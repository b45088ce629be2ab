"""The parts that every plotly figure here is made of. Figures are plain dicts, which are quick to build."""

from typing import Any

import numpy as np

from explorer.engine.compiled import Floats, Ints
from explorer.engine.features import Feature
from explorer.export.wording import value_text
from explorer.views.board import Figure
from explorer.views.labels import abridged
from explorer.views.markup import for_plotly, swatch
from explorer.views.palette import CARD, CLASSES, FAINT, GRID, INK, MUTED, class_colour

MOST_POINTS = 2000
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


def axis(title: str, most: int = 44, /, **more: Any) -> dict[str, Any]:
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


def line(x: Any, y: Any, colour: str, width: float = 2.5, /, **style: Any) -> Trace:
    pen = {"color": colour, "width": width} | ({"dash": style.pop("dash")} if "dash" in style else {})
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": pen, "hoverinfo": "skip"} | style


def dots(x: Any, y: Any, colour: str, size: float = 7, opacity: float = 1, /, **style: Any) -> Trace:
    marker = {"color": colour, "size": size, "opacity": opacity, "symbol": style.pop("symbol", "circle")}
    marker |= {"line": {"color": style.pop("ring"), "width": 1}} if "ring" in style else {}
    trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "skip"}
    return trace | style


def rows_as_dots(x: Floats, y: Floats, colour: str, shown: int, opacity: float = 0.75, **style: Any) -> Trace:
    """Rows of a table, sized for `shown` in all. The canvas paints a "cloud" itself, which is quicker."""
    size = 11 if shown <= 30 else 7 if shown <= 400 else 4.5
    return dots(x, y, colour, size, opacity if shown <= 400 else opacity * 0.7, meta="cloud", **style)


def segments(x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[Floats, Floats]:
    """Many separate strokes as one line's x and y."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    gap = np.full(len(x0), np.nan)
    return np.stack([x0, x1, gap], axis=1).ravel(), np.stack([y0, y1, gap], axis=1).ravel()


def level(y: float, colour: str, dash: str) -> dict[str, Any]:
    """A shape: a line right across the plot."""
    ends = {"xref": "x domain", "x0": 0, "x1": 1, "yref": "y", "y0": y, "y1": y}
    return {"type": "line", "line": {"color": colour, "width": 1.5, "dash": dash}} | ends


def caption(text: str, x: float, y: float, colour: str, **place: Any) -> dict[str, Any]:
    """An annotation with no arrow."""
    note = {"text": for_plotly(text, 80), "x": x, "y": y, "showarrow": False, "font": {"color": colour}}
    return note | place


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


def class_key(target: Feature) -> str:
    codes = range(min(len(target.labels), len(CLASSES)))
    keys = [swatch(class_colour(code), value_text(target, code)) for code in codes]
    more = len(target.labels) - len(keys)
    return "".join(keys) + (f'<span class="key">and {more} more, in the same colours</span>' if more else "")
