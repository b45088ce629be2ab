"""The model's fit over the rows: steps along one feature, or regions over two."""

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.slices import Grid, ends, middles
from explorer.engine.tree import Tree
from explorer.views.board import Figure
from explorer.views.charts import Trace, line, segments
from explorer.views.palette import FAINT, INK, MUTED, PAPER, Colours
from explorer.views.scales import Scale
from explorer.views.slicing import Slice

_MOST_OUTLINED = 400  # leaves that get a border or a thick step of their own


def trace_of(tree: Tree, view: Slice, colour: str, width: float, most: int | None = None) -> Trace:
    """A tree as a single line to lay over another fit: its steps, or the borders of its regions."""
    cells = view.cells([tree], most and (most if len(view.features) == 1 else most // 4))
    leaves, lower, upper = ends(tree, cells)
    if view.as_curve(tree):
        return line(*staircase(cells, lower, upper), colour, width)
    return line(*_borders(cells, lower if tree.schema.classes else leaves, view.scales[1]), colour, width)


def staircase(cells: Grid, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    return np.repeat(cells.axes[0].edges, 2)[1:-1], np.stack([lower, upper], axis=1).ravel()


def regions(
    view: Slice, cells: Grid, values: Floats, colours: Colours, opacity: float | None = None
) -> Trace:
    """Cells filled with the colour of their prediction."""
    return {
        "type": "heatmap",
        "x": cells.axes[0].edges,
        "y": _upright_edges(cells, view.scales[1]),
        "z": colours.levels(values).reshape(-1, cells.shape[-1]),
        "zmin": -0.5,
        "zmax": len(colours.swatches) - 0.5,
        "colorscale": colours.scale(),
        "showscale": False,
        "opacity": opacity or (0.35 if colours.classes else 0.8),
        "hoverinfo": "skip",
    }


def _upright_edges(cells: Grid, up: Scale) -> Floats:
    """Along one feature, each cell is as tall as the plot."""
    return cells.axes[1].edges if len(cells.axes) == 2 else np.array([up.low, up.high])


def _borders(cells: Grid, leaves: Ints | Floats, up: Scale) -> tuple[Floats, Floats]:
    """The lines between cells that belong to different leaves."""
    owner = leaves.reshape(-1, cells.shape[-1])
    x, y = cells.axes[0].edges, _upright_edges(cells, up)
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
    if view.as_curve(tree):
        data = view.points(colours, 0.55) + _steps(tree, view, cells, colours, node)
        what = f"coloured {'line' if tree.method.leaf == 'line' else 'step'}"
    else:
        data, what = _patches(tree, view, cells, colours, node) + view.points(colours), "region"
    return view.figure(data), f"Each {what} is a leaf.{view.note(cells, brief)}"


def _under(tree: Tree, node: int | None, leaves: Ints) -> Flags:
    return (leaves >= (node or 0)) & (leaves < tree.shape.end[node or 0])


def _patches(tree: Tree, view: Slice, cells: Grid, colours: Colours, node: int | None) -> list[Trace]:
    leaves, values = middles(tree, cells)
    filled = regions(view, cells, values, colours)
    traces = [filled]
    if node is not None:
        inside = _under(tree, node, leaves).reshape(filled["z"].shape)
        traces = [filled | {"opacity": 0.12}, filled | {"z": np.where(inside, filled["z"], np.nan)}]
    if len(np.unique(leaves)) <= _MOST_OUTLINED:
        traces.append(line(*_borders(cells, leaves, view.scales[1]), INK if colours.classes else PAPER, 1))
    return traces


def _steps(tree: Tree, view: Slice, cells: Grid, colours: Colours, node: int | None) -> list[Trace]:
    (leaves, lower, upper), across, edges = ends(tree, cells), view.scales[0], cells.axes[0].edges
    traces = [line(*staircase(cells, lower, upper), MUTED, 1)] if across.codes is None else []
    if across.gaps:  # one more step, for the rows with no value
        gap = view.held[:, None].copy()
        gap[view.features[0]] = np.nan
        leaves, value = np.append(leaves, tree.route(gap)), tree.estimate(gap)
        lower, upper, edges = np.append(lower, value), np.append(upper, value), np.append(edges, across.end)
    if len(leaves) > _MOST_OUTLINED:
        return traces
    levels = np.where(_under(tree, node, leaves), colours.levels(tree.records["value"][leaves]), -1)
    for tone in np.unique(levels).tolist():
        ours, colour = levels == tone, colours.swatches[tone] if tone >= 0 else FAINT
        strokes = segments(edges[:-1][ours], lower[ours], edges[1:][ours], upper[ours])
        traces.append(line(*strokes, colour, 6 if len(leaves) < 40 else 4))
    return traces
