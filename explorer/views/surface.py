"""A regression fit over two features, in three dimensions."""

from typing import Any

import numpy as np

from explorer.engine.slices import Grid, middles
from explorer.engine.tree import Tree
from explorer.views.board import Figure
from explorer.views.charts import Trace, axis, figure, sample
from explorer.views.palette import INK, OTHER, Colours
from explorer.views.slicing import Slice


def surface_chart(tree: Tree, view: Slice, plane: Tree | None = None) -> tuple[Figure, str]:
    """A regression fit over two features as a stepped surface, perhaps with a second model's plane."""
    cells = view.cells([tree], 70)
    surface = _terraces(tree, cells)
    data = [surface, _points(view)]
    if plane:
        x, y = (along.edges[1:] for along in cells.axes)
        sheet = {"x": x, "y": y, "z": plane.estimate(cells.x).reshape(cells.shape)}
        data.append(surface | sheet | {"colorscale": [[0, OTHER], [1, OTHER]], "opacity": 0.5})
    chart = figure(data, scene=_scene(view), margin=dict.fromkeys("lrtb", 0), uirevision=1)
    return chart, f"Each flat top is a leaf. Drag to turn.{view.note(cells)}"


def _terraces(tree: Tree, cells: Grid) -> Trace:
    """Each cell gets four corners of its own, just inside its edges, so that the walls stand upright."""
    colours, heights = Colours(tree), middles(tree, cells)[1].reshape(cells.shape)
    x, y = (
        np.repeat(a.edges, 2)[1:-1] + np.outer(np.diff(a.edges), [1e-3, -1e-3]).ravel() for a in cells.axes
    )
    return {
        "type": "surface",
        "x": x,
        "y": y,
        "z": heights.repeat(2, axis=0).repeat(2, axis=1),
        "colorscale": colours.scale(),
        "cmin": colours.low,
        "cmax": colours.high,
        "showscale": False,
        "hoverinfo": "z",
        "lighting": {"ambient": 0.85, "diffuse": 0.4},
    }


def _points(view: Slice) -> Trace:
    rows = sample(view.rows, 600)
    (x, y), marker = view.places(rows), {"size": 2, "color": INK, "opacity": 0.6}
    places = {"x": x, "y": y, "z": view.table.y[rows]}
    return {"type": "scatter3d", "mode": "markers", "marker": marker, "hoverinfo": "skip"} | places


def _scene(view: Slice) -> dict[str, Any]:
    axes = {"xaxis": view.scales[0].axis(True), "yaxis": view.scales[1].axis(True)}
    axes["zaxis"] = axis(view.table.schema.target.name, 20)
    for spec in axes.values():  # a scene's axes know fewer options than flat ones
        del spec["automargin"]
        spec |= {"title": {"text": spec["title"]["text"]}, "showbackground": False}
    return {
        **axes,
        "camera": {"eye": {"x": -1.05, "y": -1.4, "z": 0.85}, "center": {"z": -0.15}},
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.65},
    }
