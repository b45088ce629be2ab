"""A forest as it grows: the trees' fits averaging out, and the error falling."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.forest import Ballot, Forest
from explorer.engine.slices import Grid, grid
from explorer.export.wording import count
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.charts import axis, figure, line, padded
from explorer.views.fit import regions, staircase, trace_of
from explorer.views.markup import bold, swatch
from explorer.views.overview import Scored, fit_panel, slice_menus, tree_panel
from explorer.views.palette import BEST, INK, OTHER, TEST, VALIDATION, Colours
from explorer.views.pointer import pointer, spot, stroke
from explorer.views.slicing import Slice
from explorer.views.terms import capital, loss_name, loss_text

_FAINT_LINES = 30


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
        cells = grid(
            forest.trees,
            view.table,
            view.features,
            view.held,
            most,
            most if forest.method.leaf == "line" else 1,
        )
        return cls(
            forest, single, view, cells, np.array(list(forest.estimates(cells.x))), test_errors, single_error
        )

    @property
    def lines(self) -> bool:
        return len(self.view.features) == 1 and not self.forest.schema.classes


def growth_board(growth: Growth) -> Board:
    """The error curve, which stays as trees are added; and over two features, the single tree's regions."""
    forest, single, oob = growth.forest, growth.single, growth.forest.oob_errors
    trees = np.arange(1.0, len(oob) + 1)
    data, marks = (
        [line(trees, oob, VALIDATION, 3)],
        [stroke(trees, None, trees, None, INK, 1.5), spot(trees, oob, VALIDATION)],
    )
    legend = swatch(VALIDATION, "out of bag")
    if growth.test_errors is not None:
        data.append(line(trees, growth.test_errors, TEST, 3))
        marks.append(spot(trees, growth.test_errors, TEST))
        legend += swatch(TEST, "test rows")
    legend += swatch(
        OTHER, "single tree, " + ("cross-validated" if growth.test_errors is None else "test rows")
    )
    data.append(line(trees[[0, -1]] + [-0.5, 0.5], np.full(2, growth.single_error), OTHER, 2, dash="dash"))
    across = axis("Trees", range=[0.5, len(trees) + 0.5], **({"dtick": 1} if len(trees) < 8 else {}))
    up: dict[str, Any] = {"tickformat": ".1~%"} if forest.method.classifies else {}
    up |= axis(
        capital(loss_name(forest.method)), range=padded(np.concatenate([trace["y"] for trace in data]))
    )
    chart = figure(data, xaxis=across, yaxis=up) | {"pointer": pointer(trees, 0, marks, steps=True)}
    note = "Out of bag, a row is judged only by trees that never drew it."

    panels = {"errors": panel("Error as trees are added", note, plot=chart, legend=legend)}
    if not growth.lines:
        panels["side"] = fit_panel(single.tree, growth.view.features, brief=True) | {
            "title": "The single tree",
            "legend": "",
        }
    return {"panels": panels}


def growth_step(growth: Growth, step: int) -> Board:
    forest, method = growth.forest, growth.forest.method
    text = (
        f"With {count(step + 1, 'tree')}, the out-of-bag error "
        f"is {bold(loss_text(method, forest.oob_errors[step]))}"
    )
    if growth.test_errors is not None:
        ours, single = (
            bold(loss_text(method, error)) for error in (growth.test_errors[step], growth.single.test.error)
        )
        text += f" and the test error {ours}; one such tree alone has {single}"
    else:
        text += f"; one such tree alone, cross-validated, has {bold(loss_text(method, growth.single_error))}"
    features = len(forest.schema.features)
    some = f"{forest.max_features} of {features:,} features"
    text += (
        f". Each split tries {some if forest.max_features < features else 'every feature: plain bagging'}."
    )
    panels = {"fit": _average(growth, step), "says": sentence(text)}
    if growth.lines:
        panels["side"] = tree_panel(forest.trees[step], f"Tree {step + 1}, the newest")
    heading = f"{step + 1:,} of {count(len(forest.trees), 'tree')}"
    return board(
        ["fit errors", "fit side", "says says"], "56fr 44fr", "1fr 1fr auto", panels, heading=heading
    )


def _average(growth: Growth, step: int) -> Panel:
    view, cells, single = growth.view, growth.cells, growth.single.tree
    colours, ballot = Colours(single), Ballot(growth.fits.shape[1], len(single.schema.classes))
    for fit in growth.fits[: step + 1]:
        ballot.add(fit)
    average, controls = ballot.result(), slice_menus(view.table, view.features)
    if growth.lines:
        recent = growth.fits[max(0, step + 1 - _FAINT_LINES) : step + 1]
        data = [
            line(*staircase(cells, fit, fit), VALIDATION, 1, opacity=max(0.14, 0.7 / len(recent)))
            for fit in recent
        ]
        data += [trace_of(single, view, OTHER, 1.5), line(*staircase(cells, average, average), BEST, 3.5)]
        legend = swatch(BEST, "average") + swatch(VALIDATION, "each tree") + swatch(OTHER, "the single tree")
        note = (
            f"The newest {_FAINT_LINES} trees are drawn."
            if step >= _FAINT_LINES
            else "Each tree is jagged; their average is smoother."
        )
        return panel(
            "The forest's fit",
            note + view.note(cells),
            controls,
            plot=view.figure(view.points(colours, 0.5) + data),
            legend=legend,
        )
    filled = regions(view, cells, average, colours, 0.55 if colours.classes else None)
    data, note = [filled], "The average of the trees' predictions."
    if colours.classes:
        doubt = (1 - ballot.totals.max(axis=1) / (step + 1)).reshape(filled["z"].shape)
        veil = {
            "z": doubt,
            "zmin": 0,
            "zmax": 0.6,
            "opacity": 1,
            "colorscale": [[0, "rgba(160,165,175,0)"], [1, "rgba(160,165,175,0.9)"]],
        }
        data, note = [filled, filled | veil], "The majority vote; grey where the trees disagree."
    return panel(
        "The forest's fit",
        note + view.note(cells),
        controls,
        plot=view.figure(data + view.points(colours)),
        legend=view.key(single),
    )
