"""Every setting's outcome at a glance: along one setting, or over tolS × tolN."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.sweeping import best_and_simplest
from explorer.engine.tree import Tree
from explorer.export.wording import number
from explorer.views.board import Board, Control, board, button, menu, panel, sentence
from explorer.views.charts import axis, dots, figure, named_ticks
from explorer.views.error_curve import KEY, MARKS, error_curve, log_axis, outcome_text
from explorer.views.markup import bold
from explorer.views.overview import fit_panel, tree_panel
from explorer.views.palette import BEST, CARD, INK, PAPER, RULE, VALIDATION
from explorer.views.terms import SETTINGS, loss_name, loss_text, setting_text

_AXES = {"min_gain": "tolS", "min_leaf": "tolN", "max_depth": "depth", "max_leaves": "leaves"}
_GRID = ["main tree", "main fit", "says says"], "53fr 47fr", "1fr 1fr auto"


class Curve(NamedTuple):
    name: str
    values: list[Any]
    edges: Floats | None  # of min_gain's stretches
    results: pd.DataFrame
    folds: int


def _adopters(results: pd.DataFrame, settings: Sequence[dict[str, Any]]) -> list[Control]:
    best, simplest = best_and_simplest(results)
    return [
        button(
            "Use ★", "adopt", settings[best], help="Adopt the setting with the least cross-validated error."
        ),
        button(
            "Use ◆",
            "adopt",
            settings[simplest],
            help="Adopt the simplest within one standard error of the best.",
        ),
    ]


def curve_board(curve: Curve, tree: Tree) -> Board:
    """The part that stays while the pointer moves along the curve."""
    name, edges, at = curve.name, curve.edges, np.array(curve.values, float)
    if edges is not None:
        at = np.where(at > edges[0], at, np.sqrt(edges[0]) * np.sqrt(edges[1]))
        across = log_axis(SETTINGS[name], edges[0], edges[-1])
    elif name != "max_depth" and at.max() > 20:
        across = log_axis(SETTINGS[name], 0.9, at.max() * 1.1)
    else:
        across = axis(
            SETTINGS[name], range=[at.min() - 0.5, at.max() + 0.5], **({"dtick": 1} if at.max() < 12 else {})
        )
    settings = [{name: value} for value in curve.values]
    chart = error_curve(
        curve.results, tree.method, at, across, edges, with_leaves=True, action="adopt", values=settings
    )
    controls = [
        menu("against", "axis", _AXES, name, help="The setting to vary."),
        *_adopters(curve.results, settings),
    ]
    note = (
        "Drag to see each tree; let go to adopt it. "
        f"{curve.folds}-fold cross-validation on the training rows."
    )
    return {"panels": {"main": panel("Error", note, controls, plot=chart, legend=KEY)}}


def curve_step(curve: Curve, place: int, tree: Tree, features: Sequence[int], adopted: str) -> Board:
    """`adopted` says in what sense this is the current setting, or is empty."""
    value = curve.values[place]
    use = (
        None
        if adopted
        else button("Use this setting", "adopt", {curve.name: value}, on=True, help="Adopt it on every page.")
    )
    panels = {
        "tree": tree_panel(tree),
        "fit": fit_panel(tree, features, brief=True),
        "says": sentence(outcome_text(curve.results, place, tree.method), [use]),
    }
    heading = f"{SETTINGS[curve.name]} = {setting_text(value)}{adopted and f' ({adopted})'}"
    return board(*_GRID, panels, heading=heading)


def map_board(results: pd.DataFrame, tree: Tree, features: Sequence[int], folds: int) -> Board:
    """`results` is a sweep over min_gain and min_leaf that includes the tree's own."""
    gains, sizes = results["min_gain"].unique().tolist(), results["min_leaf"].unique().tolist()
    x, y = np.divmod(np.arange(len(results)), len(sizes))
    now = gains.index(tree.settings.min_gain) * len(sizes) + sizes.index(tree.settings.min_leaf)
    best, simplest = best_and_simplest(results)
    errors, method = results["cv_error"].to_numpy(), tree.method
    settings = [{"min_gain": gains[i], "min_leaf": sizes[j]} for i, j in zip(x, y, strict=True)]
    tips = [
        (
            f"tolS {number(s['min_gain'])}, "
            f"tolN {s['min_leaf']}<br>error {loss_text(method, error)}, leaves {leaves:,}"
        )
        for s, error, leaves in zip(settings, errors, results["leaves"], strict=True)
    ]
    # Shades go by rank, since the errors of the interesting settings differ little beside the root's.
    levels, shade = np.unique(errors, return_inverse=True)
    ticks = np.unique(np.linspace(0, len(levels) - 1, 5).astype(int))
    key = {
        "tickvals": ticks.tolist(),
        "ticktext": [loss_text(method, e) for e in levels[ticks]],
        "thickness": 12,
        "outlinewidth": 0,
    }
    cells: dict[str, Any] = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": shade,
        "text": tips,
        "customdata": settings,
        "hoverinfo": "text",
    }
    cells |= {"colorscale": [[0, VALIDATION], [1, CARD]], "xgap": 1, "ygap": 1, "colorbar": key}
    data = [
        cells,
        dots(x[[simplest]], y[[simplest]], RULE, 20, symbol="diamond", ring=PAPER),
        dots(x[[best]], y[[best]], BEST, 19, symbol="star", ring=PAPER),
    ]
    frame = {"type": "rect", "x0": x[now] - 0.5, "x1": x[now] + 0.5, "y0": y[now] - 0.5, "y1": y[now] + 0.5}
    plain = {"showgrid": False, "fixedrange": True}
    chart = figure(
        data,
        xaxis=axis(
            SETTINGS["min_gain"],
            range=[-0.6, len(gains) - 0.4],
            **plain,
            **named_ticks([number(g) for g in gains]),
        ),
        yaxis=axis(
            SETTINGS["min_leaf"],
            range=[-0.6, len(sizes) - 0.4],
            **plain,
            **named_ticks([f"{n:,}" for n in sizes]),
        ),
        shapes=[frame | {"line": {"color": INK, "width": 3}}],
    )
    note = (
        f"{folds}-fold {loss_name(method)} on the training rows; "
        "stronger colour is better. Click a cell to adopt it."
    )
    legend = f'<span class="key">▢ current</span>{MARKS}'
    here = bold(f"tolS {setting_text(tree.settings.min_gain)}, tolN {tree.settings.min_leaf}:")
    panels = {
        "main": panel(
            "Cross-validated error",
            note,
            _adopters(results, settings),
            plot=chart | {"action": "adopt"},
            legend=legend,
        ),
        "tree": tree_panel(tree),
        "fit": fit_panel(tree, features, brief=True),
        "says": sentence(f"{here} {outcome_text(results, now, method)}"),
    }
    return board(*_GRID, panels)
