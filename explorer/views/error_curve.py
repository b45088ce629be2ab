"""Training and cross-validated error along a row of trees."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats, Ints
from explorer.engine.methods import Method
from explorer.engine.sweeping import best_and_simplest
from explorer.export.wording import count, number
from explorer.views.board import Figure
from explorer.views.charts import axis, dots, figure, level, line, padded
from explorer.views.markup import bold, swatch
from explorer.views.palette import BEST, INK, PAPER, RULE, TRAINING, VALIDATION
from explorer.views.pointer import pointer, spot, stroke
from explorer.views.terms import capital, loss_name, loss_text

_MOST_POINTS = 600
MARKS = (
    '<span class="key best">★ best</span><span class="key rule">◆ simplest within one standard error</span>'
)
KEY = swatch(TRAINING, "training") + swatch(VALIDATION, "cross-validated ± 1 s.e.") + MARKS


def _loss_axis(method: Method, errors: Floats) -> dict[str, Any]:
    """From zero, or on a log scale where the largest error would flatten the rest."""
    low, high = float(np.nanmin(errors, initial=np.inf)), float(np.nanmax(errors, initial=0))
    title = capital(loss_name(method))
    if method.classifies:
        return axis(title, tickformat=".0%" if high > 0.05 else ".1%", rangemode="tozero")
    if low > 0 and high > 8 * low:
        return log_axis(title, low / 3, high * 1.3)
    return axis(title, rangemode="tozero")


def log_axis(title: str, low: float, high: float) -> dict[str, Any]:
    ends = np.log10([low, high])
    digits = (1, 2, 5) if ends[1] - ends[0] < 2.2 else (1,)
    ticks = [float(f"{d}e{p}") for p in range(int(np.floor(ends[0])), int(ends[1]) + 1) for d in digits]
    texts = [number(tick) for tick in ticks]
    return axis(title, type="log", range=ends.tolist(), tickvals=ticks, ticktext=texts)


def error_curve(
    results: pd.DataFrame,
    method: Method,
    at: Floats,
    across: dict[str, Any],
    edges: Floats | None = None,
    with_leaves: bool = False,
    **follow: Any,
) -> Figure:
    """Row i of `results` stands at `at[i]`, or spans edges[i] to edges[i + 1]."""
    train, cv, spread, leaves = results[["train_error", "cv_error", "cv_se", "leaves"]].to_numpy(float).T
    (best, simplest), (x, rows) = best_and_simplest(results), _corners(at, edges)
    style = {"mode": "lines+markers", "marker": {"size": 6}} if edges is None and len(at) <= 40 else {}
    upper, lower = (cv + spread)[rows], np.maximum(cv - spread, cv / 100)[rows]
    band = np.append(x, x[::-1]), np.append(upper, lower[::-1])
    data = [
        line(*band, VALIDATION, 0, fill="toself", fillcolor=VALIDATION, opacity=0.18),
        line(x, train[rows], TRAINING, **style),
        line(x, cv[rows], VALIDATION, 3, **style),
        dots(at[[simplest]], cv[[simplest]], RULE, 15, symbol="diamond", ring=PAPER),
        dots(at[[best]], cv[[best]], BEST, 15, symbol="star", ring=PAPER),
    ]
    layout: dict[str, Any] = {
        "xaxis": across,
        "yaxis": _loss_axis(method, cv),
        "shapes": [level(cv[best] + spread[best], RULE, "dot")],
    }
    marks = [stroke(at, None, at, None, INK, 1.5), spot(at, cv, VALIDATION), spot(at, train, TRAINING)]
    if with_leaves:
        data.append(line(x, leaves[rows], INK, 2, xaxis="x2", yaxis="y2"))
        layout["xaxis"] = across | {"showticklabels": False, "title": None}
        layout["yaxis"]["domain"] = [0.3, 1]
        layout["xaxis2"] = across | {"anchor": "y2"}
        layout["yaxis2"] = _leaves_axis(leaves) | {"domain": [0, 0.25], "anchor": "x2"}
        marks += [stroke(at, None, at, None, INK, 1.5, "2"), spot(at, leaves, INK, "2")]
    return figure(data, **layout) | {"pointer": pointer(at, 0, marks, steps=True, **follow)}


def _corners(at: Floats, edges: Floats | None) -> tuple[Floats, Ints]:
    """The x of each of a curve's points, and the row of the results that it shows."""
    rows = np.arange(len(at))
    if edges is not None:
        return np.repeat(edges, 2)[1:-1], np.repeat(rows, 2)
    if len(at) > _MOST_POINTS:  # the last rows are the smallest trees, which a log scale spreads out
        rows = np.unique(len(at) - np.geomspace(1, len(at), _MOST_POINTS).astype(int))
    return at[rows], rows


def _leaves_axis(leaves: Floats) -> dict[str, Any]:
    if leaves.max() > 12:
        return log_axis("Leaves", 0.8, leaves.max() * 1.4)
    return axis("Leaves", range=padded(np.append(leaves, 0), 0.1))


def outcome_text(results: pd.DataFrame, place: int, method: Method) -> str:
    """One row of `results` in words, as HTML."""
    row, (best, simplest) = results.iloc[place], best_and_simplest(results)
    cv = f"{bold(loss_text(method, row['cv_error']))} ± {loss_text(method, row['cv_se'])}"
    leaves, training = count(row["leaves"], "leaf", "leaves"), loss_text(method, row["train_error"])
    text = f"{bold(leaves)}, training error {bold(training)}, cross-validated {cv}."
    if place == best:
        return f"{text} {bold('This is the best.', 'best')}"
    if place == simplest:
        return f"{text} {bold('This is the simplest within one standard error.', 'rule')}"
    error, size = loss_text(method, results["cv_error"].iloc[best]), results["leaves"].iloc[best]
    return f"{text} The best is {error}, with {count(size, 'leaf', 'leaves')}."
