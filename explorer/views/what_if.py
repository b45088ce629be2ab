"""Every setting's outcome at a glance: along one setting, or over tolS × tolN."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.methods import Method
from explorer.engine.sweeping import best_and_simplest
from explorer.engine.tree import Tree
from explorer.export.wording import number
from explorer.views.board import Board, Control, Figure, Panel, board, button, menu, panel, sentence
from explorer.views.charts import Trace, axis, dots, figure, named_ticks
from explorer.views.error_curve import KEY, MARKS, error_curve, log_axis, outcome_text
from explorer.views.markup import bold
from explorer.views.palette import BEST, CARD, INK, PAPER, RULE, VALIDATION
from explorer.views.panels import fit_panel, tree_panel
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
    least = "Adopt the setting with the least cross-validated error."
    near = "Adopt the simplest within one standard error of the best."
    return [
        button("Use ★", "adopt", settings[best], help=least),
        button("Use ◆", "adopt", settings[simplest], help=near),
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
        ticks = {"dtick": 1} if at.max() < 12 else {}
        across = axis(SETTINGS[name], range=[at.min() - 0.5, at.max() + 0.5], **ticks)
    settings = [{name: value} for value in curve.values]
    chart = error_curve(
        curve.results, tree.method, at, across, edges, with_leaves=True, action="adopt", values=settings
    )
    controls = [
        menu("against", "axis", _AXES, name, help="The setting to vary."),
        *_adopters(curve.results, settings),
    ]
    note = "Drag to see each tree; let go to adopt it."
    note += f" {curve.folds}-fold cross-validation on the training rows."
    return {"panels": {"main": panel("Error", note, controls, plot=chart, legend=KEY)}}


def curve_step(curve: Curve, place: int, tree: Tree, features: Sequence[int], adopted: str) -> Board:
    """`adopted` says in what sense this is the current setting, or is empty."""
    value = curve.values[place]
    use = button("Use this setting", "adopt", {curve.name: value}, on=True, help="Adopt it on every page.")
    says = sentence(outcome_text(curve.results, place, tree.method), [] if adopted else [use])
    heading = f"{SETTINGS[curve.name]} = {setting_text(value)}{adopted and f' ({adopted})'}"
    return board(*_GRID, _tree_and_fit(tree, features) | {"says": says}, heading=heading)


def _tree_and_fit(tree: Tree, features: Sequence[int]) -> dict[str, Panel]:
    return {"tree": tree_panel(tree), "fit": fit_panel(tree, features)}


def map_board(results: pd.DataFrame, tree: Tree, features: Sequence[int], folds: int) -> Board:
    """`results` is a sweep over min_gain and min_leaf that includes the tree's own."""
    gain, size = tree.settings.min_gain, tree.settings.min_leaf
    settings = results[["min_gain", "min_leaf"]].to_dict("records")
    now = settings.index({"min_gain": gain, "min_leaf": size})
    note = f"{folds}-fold {loss_name(tree.method)} on the training rows; stronger colour is better."
    note += " Click a cell to adopt it."
    chart = _map(results, settings, now, tree.method) | {"action": "adopt"}
    legend, controls = f'<span class="key">▢ current</span>{MARKS}', _adopters(results, settings)
    here = bold(f"tolS {setting_text(gain)}, tolN {size}:")
    panels = {
        "main": panel("Cross-validated error", note, controls, plot=chart, legend=legend),
        **_tree_and_fit(tree, features),
        "says": sentence(f"{here} {outcome_text(results, now, tree.method)}"),
    }
    return board(*_GRID, panels)


def _map(results: pd.DataFrame, settings: list[dict[str, Any]], now: int, method: Method) -> Figure:
    gains, sizes = results["min_gain"].unique().tolist(), results["min_leaf"].unique().tolist()
    (x, y), (best, simplest) = np.divmod(np.arange(len(results)), len(sizes)), best_and_simplest(results)
    data = [
        _shades(results, method) | {"x": x, "y": y, "customdata": settings},
        dots(x[[simplest]], y[[simplest]], RULE, 20, symbol="diamond", ring=PAPER),
        dots(x[[best]], y[[best]], BEST, 19, symbol="star", ring=PAPER),
    ]
    corners = {"x0": x[now] - 0.5, "x1": x[now] + 0.5, "y0": y[now] - 0.5, "y1": y[now] + 0.5}
    return figure(
        data,
        xaxis=_cells_axis("min_gain", [number(gain) for gain in gains]),
        yaxis=_cells_axis("min_leaf", [f"{size:,}" for size in sizes]),
        shapes=[{"type": "rect", "line": {"color": INK, "width": 3}} | corners],
    )


def _cells_axis(setting: str, names: list[str]) -> dict[str, Any]:
    ends = [-0.6, len(names) - 0.4]
    return axis(SETTINGS[setting], range=ends, showgrid=False, fixedrange=True, **named_ticks(names))


def _shades(results: pd.DataFrame, method: Method) -> Trace:
    """Shades go by rank, since the errors of the interesting settings differ little beside the root's."""
    levels, shade = np.unique(results["cv_error"].to_numpy(), return_inverse=True)
    ticks = np.unique(np.linspace(0, len(levels) - 1, 5).astype(int))
    key = {"tickvals": ticks.tolist(), "ticktext": [loss_text(method, error) for error in levels[ticks]]}
    tips = [
        f"tolS {number(row.min_gain)}, tolN {row.min_leaf}<br>"
        f"error {loss_text(method, row.cv_error)}, leaves {row.leaves:,}"
        for row in results.itertuples()
    ]
    return {
        "type": "heatmap",
        "z": shade,
        "text": tips,
        "hoverinfo": "text",
        "colorscale": [[0, VALIDATION], [1, CARD]],
        "colorbar": key | {"thickness": 12, "outlinewidth": 0},
        "xgap": 1,
        "ygap": 1,
    }
