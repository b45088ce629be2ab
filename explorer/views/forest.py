"""A forest as it grows: the trees' fits averaging out, and the error falling."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.forest import Ballot, Forest
from explorer.engine.slices import Grid, grid
from explorer.export.wording import count
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.charts import Trace, axis, figure, line, padded
from explorer.views.fit import regions, staircase, trace_of
from explorer.views.markup import bold, swatch
from explorer.views.overview import Scored
from explorer.views.palette import BEST, INK, OTHER, TEST, VALIDATION, Colours
from explorer.views.panels import fit_panel, slice_menus, tree_panel
from explorer.views.pointer import pointer, spot, stroke
from explorer.views.slicing import Slice
from explorer.views.terms import capital, loss_name, loss_text

_FAINT_LINES = 30
_GREYS = [[0, "rgba(160,165,175,0)"], [1, "rgba(160,165,175,0.9)"]]
_VEIL = {"zmin": 0, "zmax": 0.6, "opacity": 1, "colorscale": _GREYS}  # over a vote, as thick as its dissent


@dataclass(frozen=True, eq=False)
class Growth:
    """All that the steps need, worked out once."""

    forest: Forest
    single: Scored
    view: Slice
    cells: Grid
    fits: Floats  # trees × cells
    test_errors: Floats | None
    single_error: float  # on the test rows; without any, cross-validated

    @classmethod
    def of(
        cls, forest: Forest, single: Scored, view: Slice, test_errors: Floats | None, single_error: float
    ) -> "Growth":
        most = 400 if len(view.features) == 1 else 90
        least = most if forest.method.leaf == "line" else 1
        cells = grid(forest.trees, view.table, view.features, view.held, most, least)
        fits = np.array(list(forest.estimates(cells.x)))
        return cls(forest, single, view, cells, fits, test_errors, single_error)

    @property
    def curves(self) -> bool:
        return self.view.as_curve(self.forest)


def growth_board(growth: Growth) -> Board:
    """The error curve, which stays as trees are added; and over two features, the single tree's regions."""
    panels = {"errors": _errors(growth)}
    if not growth.curves:
        single = fit_panel(growth.single.tree, growth.view.features)
        panels["side"] = single | {"title": "The single tree", "legend": ""}
    return {"panels": panels}


def _errors(growth: Growth) -> Panel:
    forest, oob = growth.forest, growth.forest.oob_errors
    trees = np.arange(1.0, len(oob) + 1)
    data = [line(trees, oob, VALIDATION, 3)]
    marks = [stroke(trees, None, trees, None, INK, 1.5), spot(trees, oob, VALIDATION)]
    legend = swatch(VALIDATION, "out of bag")
    if growth.test_errors is not None:
        data.append(line(trees, growth.test_errors, TEST, 3))
        marks.append(spot(trees, growth.test_errors, TEST))
        legend += swatch(TEST, "test rows")
    judged = "cross-validated" if growth.test_errors is None else "test rows"
    legend += swatch(OTHER, f"single tree, {judged}")
    data.append(line(trees[[0, -1]] + [-0.5, 0.5], np.full(2, growth.single_error), OTHER, 2, dash="dash"))
    across = axis("Trees", range=[0.5, len(trees) + 0.5], **({"dtick": 1} if len(trees) < 8 else {}))
    up = axis(capital(loss_name(forest.method)), range=padded(np.concatenate([trace["y"] for trace in data])))
    up |= {"tickformat": ".1~%"} if forest.method.classifies else {}
    chart = figure(data, xaxis=across, yaxis=up) | {"pointer": pointer(trees, 0, marks, steps=True)}
    note = "Out of bag, a row is judged only by trees that never drew it."
    return panel("Error as trees are added", note, plot=chart, legend=legend)


def growth_step(growth: Growth, step: int) -> Board:
    panels = {"fit": _average(growth, step), "says": sentence(_progress(growth, step))}
    if growth.curves:
        panels["side"] = tree_panel(growth.forest.trees[step], f"Tree {step + 1}, the newest")
    heading = f"{step + 1:,} of {count(len(growth.forest.trees), 'tree')}"
    areas = ["fit errors", "fit side", "says says"]
    return board(areas, "56fr 44fr", "1fr 1fr auto", panels, heading=heading)


def _progress(growth: Growth, step: int) -> str:
    forest, features = growth.forest, len(growth.forest.schema.features)

    def error(value: float) -> str:
        return bold(loss_text(forest.method, value))

    text = f"With {count(step + 1, 'tree')}, the out-of-bag error is {error(forest.oob_errors[step])}"
    if growth.test_errors is None:
        text += "; one such tree alone, cross-validated,"
    else:
        text += f" and the test error {error(growth.test_errors[step])}; one such tree alone"
    some = f"{forest.max_features} of {features:,} features"
    tried = some if forest.max_features < features else "every feature: plain bagging"
    return f"{text} has {error(growth.single_error)}. Each split tries {tried}."


def _average(growth: Growth, step: int) -> Panel:
    view, fits = growth.view, growth.fits[: step + 1]
    ballot = Ballot.of(fits, fits.shape[1], len(growth.forest.schema.classes))
    data, note, legend = _curves(growth, fits, ballot) if growth.curves else _regions(growth, ballot)
    note, menus = note + view.note(growth.cells), slice_menus(view.table, view.features)
    return panel("The forest's fit", note, menus, plot=view.figure(data), legend=legend)


def _curves(growth: Growth, fits: Floats, ballot: Ballot) -> tuple[list[Trace], str, str]:
    """The traces, a note and a legend."""
    view, cells, single = growth.view, growth.cells, growth.single.tree
    recent, average = fits[-_FAINT_LINES:], ballot.result()
    opacity = max(0.14, 0.7 / len(recent))
    data = view.points(Colours(single), 0.5)
    data += [line(*staircase(cells, fit, fit), VALIDATION, 1, opacity=opacity) for fit in recent]
    data += [trace_of(single, view, OTHER, 1.5), line(*staircase(cells, average, average), BEST, 3.5)]
    legend = swatch(BEST, "average") + swatch(VALIDATION, "each tree") + swatch(OTHER, "the single tree")
    if len(fits) > _FAINT_LINES:
        return data, f"The newest {_FAINT_LINES} trees are drawn.", legend
    return data, "Each tree is jagged; their average is smoother.", legend


def _regions(growth: Growth, ballot: Ballot) -> tuple[list[Trace], str, str]:
    view, colours = growth.view, Colours(growth.single.tree)
    filled = regions(view, growth.cells, ballot.result(), colours, 0.55 if colours.classes else None)
    data, note = [filled], "The average of the trees' predictions."
    if colours.classes:
        data.append(filled | _VEIL | {"z": ballot.dissent().reshape(filled["z"].shape)})
        note = "The majority vote; grey where the trees disagree."
    return data + view.points(colours), note, view.key(growth.single.tree)
