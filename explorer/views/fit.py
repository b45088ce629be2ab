"""The model's fit over the rows: steps along one feature, or regions over two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.slices import Grid, Model, ends, grid
from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.export.wording import among, value_text
from explorer.views.board import Figure
from explorer.views.charts import (
    MOST_POINTS,
    Scale,
    Trace,
    axis,
    class_key,
    figure,
    line,
    padded,
    rows_as_dots,
    sample,
    sampled_note,
    segments,
)
from explorer.views.markup import escaped, shortened
from explorer.views.palette import FAINT, INK, MUTED, OTHER, PAPER, VALUES, Colours

_LINES = 1200  # most cells along one feature
_SQUARES = 160  # and along each of two


def default_features(model: Model, table: Table) -> list[int]:
    """The one or two features to draw along: the most important of those that vary."""
    varying = table.varying or [0]
    if len(varying) <= 2:
        return varying
    return sorted(varying, key=lambda j: -model.importance[j])[:2]


@dataclass(frozen=True, eq=False)
class Slice:
    """Where a fit is drawn: along `features`, with the others held at typical values."""

    table: Table
    features: Sequence[int]
    lit: Ints | None = None  # the rows of a selected node
    fixed: Floats | None = None  # where to hold the others instead
    only: Ints | None = None  # the rows to draw, instead of a sample

    @cached_property
    def held(self) -> Floats:
        """Typical of the lit rows, if any, so that the slice passes through their node."""
        table = self.table
        if self.fixed is not None:
            return self.fixed
        if self.lit is None or set(table.varying) <= set(self.features):
            return table.typical
        rows = sample(self.lit, 5000)
        return Table(table.schema, table.x[:, rows], table.y[rows]).typical

    @cached_property
    def rows(self) -> Ints:
        """The rows drawn. A small lit node is drawn whole."""
        rows = sample(self.table.n_rows) if self.only is None else self.only
        return rows if self.lit is None else np.union1d(rows, sample(self.lit, 300))

    @cached_property
    def scales(self) -> list[Scale]:
        """The two axes. With one feature the second is the target."""
        scales = [Scale.of(self.table, j, gaps=len(self.features) == 1) for j in self.features]
        for place, (j, scale) in enumerate(zip(self.features, scales, strict=True)):
            # In a large table, one stray row should not squash all the others into a corner.
            if (
                self.table.n_rows > MOST_POINTS
                and self.lit is None
                and scale.codes is None
                and not scale.gaps
            ):
                low, high = padded(np.sort(self.table.x[j][sample(self.table.n_rows)])[1:-1], 0.1)
                scales[place] = replace(scale, low=max(low, scale.low), high=min(high, scale.high))
        return scales if len(scales) == 2 else [*scales, Scale.of_target(self.table, self.table.y[self.rows])]

    def cells(self, trees: Sequence[Tree], most: int | None = None) -> Grid:
        flat = len(self.features) == 1
        least = 40 if not flat and trees[0].method.leaf == "line" else 1
        return grid(
            trees, self.table, self.features, self.held, most or (_LINES if flat else _SQUARES), least
        )

    def places(self, rows: Ints) -> tuple[Floats, Floats]:
        columns = [*(self.table.x[j][rows] for j in self.features), self.table.y[rows]]
        return self.scales[0].place(columns[0], rows), self.scales[1].place(columns[1], rows, 0.7548776662)

    def points(self, colours: Colours, opacity: float = 0.75) -> list[Trace]:
        """The rows; coloured by their target wherever the height does not show it."""
        table, rows = self.table, self.rows
        x, y = self.places(rows)
        bright = np.ones(len(rows), bool) if self.lit is None else np.isin(rows, self.lit)
        traces = [rows_as_dots(x[~bright], y[~bright], FAINT, len(rows), 0.4)]
        if len(self.features) == 1 and not colours.classes:
            return [
                *traces,
                rows_as_dots(x[bright], y[bright], MUTED if self.lit is None else INK, len(rows), opacity),
            ]
        levels = colours.levels(table.y[rows])
        for tone in np.unique(levels[bright]).tolist():
            ours = bright & (levels == tone)
            traces.append(
                rows_as_dots(
                    x[ours],
                    y[ours],
                    colours.swatches[tone],
                    len(rows),
                    1,
                    ring=PAPER if colours.classes else "#10141c",
                )
            )
        return traces

    def figure(self, data: list[Trace], **layout: Any) -> Figure:
        across, up = self.scales
        return figure(data, xaxis=across.axis(), yaxis=up.axis(30), **(across.gap_strip() | layout))

    def note(self, cells: Grid, brief: bool = False) -> str:
        """Says where the other features are held, and whatever was thinned."""
        features = self.table.schema.features
        others = [j for j in self.table.varying if j not in self.features]
        held = ", ".join(
            f"{shortened(features[j].name, 18)} = {_rough(self.table, j, self.held[j])}" for j in others[:6]
        )
        more = f", and {len(others) - 6} more at their median or commonest value" if len(others) > 6 else ""
        text = f" Held: {held}{more}." if others else ""
        if brief:
            return " Other features are held at typical values." * bool(others) + " A sample of rows." * (
                len(self.rows) < self.table.n_rows
            )
        text += "" if cells.exact else " Detail finer than the screen is left out."
        return text + sampled_note(len(self.rows), self.table.n_rows)

    def key(self, tree: Tree) -> str:
        target, colours = self.table.schema.target, Colours(tree)
        if colours.classes or len(self.features) == 1:
            return class_key(target)
        ramp = f'<i class="ramp" style="background:linear-gradient(90deg,{",".join(VALUES[::4] + VALUES[-1:])})"></i>'
        low, high = (
            escaped(among(end, colours.high - colours.low, 3)) for end in (colours.low, colours.high)
        )
        return f'<span class="key">{escaped(shortened(target.name, 24))}: {low} {ramp} {high}</span>'


def _rough(table: Table, j: int, value: float) -> str:
    feature = table.schema.features[j]
    if feature.kind == "number" and not feature.grouped and value == value:
        return among(value, float(table.bounds[j, 1] / 2 - table.bounds[j, 0] / 2), 3)
    return shortened(value_text(feature, value), 20)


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
    axes = [view.scales[0].axis(20), view.scales[1].axis(20), axis(table.schema.target.name, 20)]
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
