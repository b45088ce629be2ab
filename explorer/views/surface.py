"""A regression fit over two features, in three dimensions."""

from typing import Any

import numpy as np

from explorer.engine.slices import ends
from explorer.engine.tree import Tree
from explorer.views.board import Figure
from explorer.views.charts import (
    Trace,
    axis,
    figure,
    sample,
)
from explorer.views.palette import INK, OTHER, Colours
from explorer.views.slicing import Slice


def surface_chart(tree: Tree, view: Slice, plane: Tree | None = None) -> tuple[Figure, str]:
    """A regression fit over two features as a stepped surface, perhaps with a second model's plane."""
    cells, colours = view.cells([tree], 70), Colours(tree)
    _, lower, upper = ends(tree, cells)
    heights = (lower / 2 + upper / 2).reshape(cells.shape).repeat(2, axis=0).repeat(2, axis=1)
    x, y = (
        np.repeat(a.edges, 2)[1:-1] + np.outer(np.diff(a.edges), [1e-3, -1e-3]).ravel() for a in cells.axes
    )
    surface: Trace = {
        "type": "surface",
        "x": x,
        "y": y,
        "z": heights,
        "colorscale": colours.scale(),
        "showscale": False,
    }
    surface |= {
        "cmin": colours.low,
        "cmax": colours.high,
        "hoverinfo": "z",
        "lighting": {"ambient": 0.85, "diffuse": 0.4},
    }
    rows, table = sample(view.rows, 600), view.table
    px, py = view.places(rows)
    points: Trace = {
        "type": "scatter3d",
        "mode": "markers",
        "x": px,
        "y": py,
        "z": table.y[rows],
        "hoverinfo": "skip",
    }
    points |= {"marker": {"size": 2, "color": INK, "opacity": 0.6}}
    axes = [view.scales[0].axis(True), view.scales[1].axis(True), axis(table.schema.target.name, 20)]
    scene: dict[str, Any] = {
        name: {k: v for k, v in a.items() if k != "automargin"}
        | {"title": {"text": a["title"]["text"]}, "showbackground": False}
        for name, a in zip(("xaxis", "yaxis", "zaxis"), axes, strict=True)
    }
    scene |= {
        "camera": {"eye": {"x": -1.05, "y": -1.4, "z": 0.85}, "center": {"z": -0.15}},
        "aspectmode": "manual",
    }
    scene |= {"aspectratio": {"x": 1, "y": 1, "z": 0.65}}
    margin = dict.fromkeys("lrtb", 0)
    data: list[Trace] = [surface, points]
    if plane:
        sheet = {
            "x": cells.axes[0].edges[1:],
            "y": cells.axes[1].edges[1:],
            "z": plane.estimate(cells.x).reshape(cells.shape),
        }
        data.append(surface | sheet | {"colorscale": [[0, OTHER], [1, OTHER]], "opacity": 0.5})
    return figure(
        data, scene=scene, margin=margin, uirevision=1
    ), "Each flat top is a leaf. Drag to turn." + view.note(cells)
