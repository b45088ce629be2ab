"""Cost-complexity pruning, one weakest link at a time."""

from collections.abc import Sequence

import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.stages import Weakest, path_stage
from explorer.engine.sweeping import best_and_simplest
from explorer.engine.tree import Tree
from explorer.export.wording import count, number
from explorer.views.board import Board, button, panel, sentence
from explorer.views.charts import axis
from explorer.views.error_curve import KEY, error_curve, log_axis, outcome_text
from explorer.views.folding import Notes
from explorer.views.markup import bold, escaped
from explorer.views.panels import fit_panel
from explorer.views.pruning_frame import ghosted, stage_board

_NOTE = (
    "g(t) is the error that a subtree saves for each leaf it adds. "
    "The least is outlined; faint nodes are pruned."
)


def path_board(tree: Tree, results: pd.DataFrame | str) -> Board:
    """The cross-validation curve, which stays as the steps go by; or why there is none."""
    if isinstance(results, str):
        return {"panels": {"side": panel("Cross-validation", html=escaped(results))}}
    leaves, (best, simplest) = results["leaves"].to_numpy(float), best_and_simplest(results)
    across = log_axis("Leaves", 0.9, leaves[0] * 1.1) if leaves[0] > 12 else axis("Leaves", dtick=1)
    controls = [
        button("Go to ★", "stage", best, help="The subtree with the least cross-validated error."),
        button("Go to ◆", "stage", simplest, help="The smallest within one standard error of that."),
    ]
    chart = error_curve(results, tree.method, leaves, across)
    return {"panels": {"side": panel("Error of each subtree", "", controls, plot=chart, legend=KEY)}}


def path_step(
    tree: Tree,
    alphas: Floats,
    path: pd.DataFrame,
    results: pd.DataFrame | str,
    step: int,
    features: Sequence[int],
    adopt: float,
) -> Board:
    """`alphas` says when each split goes, and `adopt` is a round alpha that gives this step's subtree."""
    stage, weakest = path_stage(tree, alphas, path, step)
    text = _next_cut(weakest, path["alpha"].iloc[step + 1]) if weakest.added else "Only the root is left."
    if not isinstance(results, str):
        text = f"{outcome_text(results, step, tree.method)}<br>{text}"
    help = "Make it the current tree on every page."
    notes = Notes(lambda node: f"g = {number(weakest.strength[node], 3)}", "g = 0.123")
    panels = {
        "tree": ghosted(tree, stage, weakest.splits, notes, _NOTE),
        "fit": fit_panel(stage.tree, features),
        "says": sentence(
            text, [button("Use this tree", "adopt", {"prune": ["alpha", adopt]}, on=True, help=help)]
        ),
    }
    alpha, leaves = number(path["alpha"].iloc[step]), count(stage.tree.n_leaves, "leaf", "leaves")
    return stage_board(tree, panels, f"Step {step + 1:,} of {len(path):,} · α = {alpha} · {leaves}")


def _next_cut(weakest: Weakest, alpha: float) -> str:
    ties = f" ({weakest.splits.sum():,} tie)" if weakest.splits.sum() > 1 else ""
    working = f"{number(weakest.saved)} error saved / {count(weakest.added, 'extra leaf', 'extra leaves')}"
    return f"Next goes the {bold('weakest link', 'best')}{ties}: g(t) = {working} = {bold(number(alpha))}."
