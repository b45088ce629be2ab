"""The lower half of a search over categories: a bar for each candidate's score."""

from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.export.wording import number
from explorer.views.board import Figure
from explorer.views.charts import Trace, axis, caption, named_ticks
from explorer.views.inspection import Inspection
from explorer.views.palette import BEST, FAINT, INK, MUTED, PAPER, RULE
from explorer.views.pointer import Mark, stroke
from explorer.views.terms import capital, terms


class Bars(NamedTuple):
    names: list[str]
    scores: Floats  # for C4.5, gain ratios
    allowed: Flags
    best: Flags


def bars_chart(look: Inspection, above: Figure, bars: Bars) -> Figure:
    """A figure with the bars added below it, on the axes x2 and y2."""
    method = look.search.method
    if method.ratio:
        title = "Gain ratio (more is better)"
        end = 1.0 if look.hidden else 1.1 * max(bars.scores.max(initial=0), look.tree.settings.min_gain)
    else:
        title, end = f"{capital(terms(method).score)} after the split", 1.14 * look.search.error
    names = axis("", domain=[0, 0.4], anchor="x2", showgrid=False, **named_ticks(bars.names, 36))
    layout = (
        above["layout"]
        | _limits(look, end)
        | {
            "xaxis2": axis(title, anchor="y2", range=[0, end or 1]),
            "yaxis2": names | {"range": [max(len(bars.names), 3) - 0.5, -0.5], "tickfont": {"color": INK}},
        }
    )
    if not bars.names:
        why = "Every row here has the same value, so there is nothing to split."
        layout["annotations"] = [caption(why, 0.5, 0.5, MUTED, xref="x2 domain", yref="y2 domain")]
    return {"data": [*above["data"], _trace(bars, end, look.hidden)], "layout": layout}


def highlight(at: Ints) -> Mark:
    """A band behind the bar that the pointer is on."""
    return stroke(None, at, None, at, INK, 20, "2", opacity=0.12)


def _trace(bars: Bars, end: float, hidden: bool) -> Trace:
    lengths = np.maximum(bars.scores, 0) * (not hidden)
    texts = [number(score) + " ★" * bool(best) for score, best in zip(bars.scores, bars.best, strict=True)]
    return {
        "type": "bar",
        "orientation": "h",
        "xaxis": "x2",
        "yaxis": "y2",
        "x": lengths,
        "y": np.arange(len(lengths)),
        "width": 0.7,
        "marker": {"color": np.where(bars.best, BEST, np.where(bars.allowed, MUTED, FAINT))},
        "text": ["?"] * len(texts) if hidden else texts,
        "textposition": np.where(lengths > 0.3 * end, "inside", "outside"),
        "insidetextfont": {"color": np.where(bars.allowed, PAPER, INK)},
        "cliponaxis": False,
        "constraintext": "none",
        "hoverinfo": "skip",
    }


def _limits(look: Inspection, end: float) -> dict[str, list[Any]]:
    """The shapes and annotations for the node's own score, and for the one that tolS demands."""
    if look.search.method.ratio:
        lines, demand, whole = [], look.tree.settings.min_gain or None, end
    else:
        demand, whole = look.demand(), look.search.error
        lines = [(whole, MUTED, "dot", "no split", "left")]
    if demand is not None and not look.hidden:
        lines.append(
            (max(demand, 0), RULE, "dash", "tolS demands", "right" if demand > whole / 4 else "left")
        )
    shapes, notes, refs = [], [], {"xref": "x2", "yref": "y2 domain"}
    for x, colour, dash, text, anchor in lines:
        pen = {"color": colour, "width": 1.5, "dash": dash}
        shapes.append(
            {"type": "line", "line": pen, "layer": "below", "x0": x, "x1": x, "y0": 0, "y1": 1} | refs
        )
        notes.append(caption(text, x, 1, colour, xanchor=anchor, yanchor="bottom", **refs))
    return {"shapes": shapes, "annotations": notes}
