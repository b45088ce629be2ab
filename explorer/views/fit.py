"""The model's fit over the rows: steps along one feature, or regions over two."""

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.slices import Grid, ends
from explorer.engine.tree import Tree
from explorer.views.board import Figure
from explorer.views.charts import (
    Scale,
    Trace,
    line,
    segments,
)
from explorer.views.palette import FAINT, INK, MUTED, PAPER, Colours
from explorer.views.slicing import Slice


def trace_of(tree: Tree, view: Slice, colour: str, width: float, most: int | None = None) -> Trace:
    """A tree as a single line to lay over another fit: its steps, or the borders of its regions."""
    cells = view.cells([tree], most and (most if len(view.features) == 1 else most // 4))
    leaves, lower, upper = ends(tree, cells)
    if len(view.features) == 1 and not tree.schema.classes:
        return line(*staircase(cells, lower, upper), colour, width)
    return line(*borders(cells, lower if tree.schema.classes else leaves, view.scales[1]), colour, width)


def staircase(cells: Grid, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    return np.repeat(cells.axes[0].edges, 2)[1:-1], np.stack([lower, upper], axis=1).ravel()


def regions(
    view: Slice, cells: Grid, values: Floats, colours: Colours, opacity: float | None = None
) -> Trace:
    """Cells filled with the colour of their prediction."""
    levels = colours.levels(values).reshape(-1, cells.shape[-1])
    up = cells.axes[1].edges if len(cells.axes) == 2 else np.array([view.scales[1].low, view.scales[1].high])
    shading = {
        "colorscale": colours.scale(),
        "zmin": -0.5,
        "zmax": len(colours.swatches) - 0.5,
        "showscale": False,
    }
    faded = opacity or (0.35 if colours.classes else 0.8)
    return {
        "type": "heatmap",
        "x": cells.axes[0].edges,
        "y": up,
        "z": levels,
        "opacity": faded,
        "hoverinfo": "skip",
    } | shading


def borders(cells: Grid, leaves: Ints | Floats, up: Scale) -> tuple[Floats, Floats]:
    """The lines between cells that belong to different leaves."""
    owner = leaves.reshape(-1, cells.shape[-1])
    x, y = cells.axes[0].edges, cells.axes[1].edges if len(cells.axes) == 2 else np.array([up.low, up.high])
    at, start, end = _runs((owner[:, 1:] != owner[:, :-1]).T)
    upright = segments(x[at + 1], y[start], x[at + 1], y[end])
    at, start, end = _runs(owner[1:] != owner[:-1])
    across = segments(x[start], y[at + 1], x[end], y[at + 1])
    return np.append(upright[0], across[0]), np.append(upright[1], across[1])


def _runs(marked: Flags) -> tuple[Ints, Ints, Ints]:
    """The row, start and end of each unbroken run of marks."""
    change = np.diff(marked.astype(int), axis=1, prepend=0, append=0)
    rows, starts = np.nonzero(change == 1)
    return rows, starts, np.nonzero(change == -1)[1]


def fit_chart(tree: Tree, view: Slice, node: int | None = None, brief: bool = False) -> tuple[Figure, str]:
    """The figure and a sentence on it. With `node`, all but its region and rows fade."""
    cells, colours = view.cells([tree]), Colours(tree)
    leaves, lower, upper = ends(tree, cells)
    inside = (
        np.ones(len(leaves), bool) if node is None else (leaves >= node) & (leaves < tree.shape.end[node])
    )
    if len(view.features) == 1 and not colours.classes:
        data = view.points(colours, 0.55) + _steps(tree, view, cells, leaves, lower, upper, inside)
        return view.figure(
            data
        ), f"Each coloured {'line' if tree.method.leaf == 'line' else 'step'} is a leaf." + view.note(
            cells, brief
        )
    filled = regions(view, cells, lower / 2 + upper / 2, colours)
    data = [filled]
    if node is not None:
        data = [
            filled | {"opacity": 0.12},
            filled | {"z": np.where(inside.reshape(filled["z"].shape), filled["z"], np.nan)},
        ]
    if len(np.unique(leaves)) <= 400:
        data.append(line(*borders(cells, leaves, view.scales[1]), INK if colours.classes else PAPER, 1))
    return view.figure(data + view.points(colours)), "Each region is a leaf." + view.note(cells, brief)


def _steps(
    tree: Tree, view: Slice, cells: Grid, leaves: Ints, lower: Floats, upper: Floats, inside: Flags
) -> list[Trace]:
    colours, across, edges = Colours(tree), view.scales[0], cells.axes[0].edges
    traces = [line(*staircase(cells, lower, upper), MUTED, 1)] if across.codes is None else []
    if across.gaps:  # one more step, for the rows with no value
        gap = view.held[:, None].copy()
        gap[view.features[0]] = np.nan
        leaves, value = np.append(leaves, tree.route(gap)), tree.estimate(gap)
        lower, upper, edges = np.append(lower, value), np.append(upper, value), np.append(edges, across.end)
        inside = np.append(inside, inside.all() or leaves[-1] in leaves[:-1][inside])
    levels = np.where(inside, colours.levels(tree.records["value"][leaves]), -1)
    for tone in np.unique(levels).tolist() if len(leaves) <= 400 else []:
        ours = levels == tone
        strokes = segments(edges[:-1][ours], lower[ours], edges[1:][ours], upper[ours])
        traces.append(
            line(*strokes, colours.swatches[tone] if tone >= 0 else FAINT, 6 if len(leaves) < 40 else 4)
        )
    return traces
