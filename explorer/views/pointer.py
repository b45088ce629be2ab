"""Marks that follow the pointer over a figure, with no round trip.

Every position's numbers are worked out here beforehand. The canvas only finds the nearest position
and draws that position's marks. A mark's field is one value, or an array with one for each position.
"""

from typing import Any

import numpy as np

from explorer.views.board import Figure
from explorer.views.charts import caption

Mark = dict[str, Any]


def stroke(
    x0: Any, y0: Any, x1: Any, y1: Any, colour: Any, width: float = 3, ref: str = "", **more: Any
) -> Mark:
    """A line on the subplot whose axes end in `ref`. None for a coordinate means that edge of the plot."""
    ends = {"x0": x0, "y0": y0, "x1": x1, "y1": y1}
    return {"kind": "line", "colour": colour, "width": width, "ref": ref} | ends | more


def spot(x: Any, y: Any, colour: str, ref: str = "", filled: bool = False) -> Mark:
    return {"kind": "spot", "x0": x, "y0": y, "colour": colour, "ref": ref, "filled": filled}


def words(x: Any, y: Any, text: Any, colour: Any, ref: str = "", side: str = "", below: bool = False) -> Mark:
    """Plain text above a point, perhaps to its "left" or "right". With no `y`, at the plot's top."""
    place = {"x0": x, "y0": y, "ref": ref, "side": side, "below": below}
    return {"kind": "text", "text": text, "colour": colour} | place


def pointer(at: Any, start: int, marks: list[Mark], along: str = "x", /, **more: Any) -> dict[str, Any]:
    """`at` are the positions on the axis `along`, and `start` is shown at rest. Optional:

    - `readout`: HTML in which {0}, {1}, … stand for the items of `columns` at the position.
    - `action` and `values`: reported on a click, or at the end of a drag.
    - `heights`: on the second subplot; of positions that coincide, the nearer in height is taken.
    - `steps`: the positions are the player's steps, and a drag moves through them.
    """
    return {"at": at, "start": start, "marks": marks, "along": along} | more


def at_rest(figure: Figure) -> Figure:
    """The figure with its marks drawn in as shapes, for a notebook, where nothing follows the pointer."""
    follow = figure.get("pointer", {"marks": []})
    shapes, notes = (list(figure["layout"].get(name, [])) for name in ("shapes", "annotations"))
    for mark in follow["marks"]:
        now = {k: v[follow["start"]] if isinstance(v, np.ndarray | list) else v for k, v in mark.items()}
        if mark["kind"] == "line":
            shapes.append(_shape(now))
        elif mark["kind"] == "text":
            notes.append(_annotation(now))
    return {"data": figure["data"], "layout": figure["layout"] | {"shapes": shapes, "annotations": notes}}


def _shape(mark: Mark) -> dict[str, Any]:
    pen = {"color": mark["colour"], "width": mark["width"], "dash": mark.get("dash")}
    shape = {"type": "line", "line": pen, "opacity": mark.get("opacity", 1)}
    for a in "xy":
        free = mark[f"{a}0"] is None
        start, end = (0, 1) if free else (mark[f"{a}0"], mark[f"{a}1"])
        shape |= {f"{a}ref": a + mark["ref"] + " domain" * free, f"{a}0": start, f"{a}1": end}
    return shape


def _annotation(mark: Mark) -> dict[str, Any]:
    on_top = mark["y0"] is None
    place = {
        "xref": f"x{mark['ref']}",
        "yref": f"y{mark['ref']}{' domain' * on_top}",
        "xanchor": {"left": "right", "right": "left", "": "center"}[mark["side"]],
        "yanchor": "top" if mark["below"] or on_top else "bottom",
    }
    return caption(mark["text"], mark["x0"], 1 if on_top else mark["y0"], mark["colour"], **place)
