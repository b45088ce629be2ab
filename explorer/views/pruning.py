"""Pruning, one decision at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.conditions import rule_for
from explorer.engine.cutting import survivors
from explorer.engine.pruning import Review, link_strengths, without
from explorer.engine.sweeping import best_and_simplest
from explorer.engine.tree import Tree
from explorer.export.wording import count, number, rule_text
from explorer.views.board import Board, Control, Panel, board, button, panel, sentence
from explorer.views.boxes import COLLAPSED
from explorer.views.charts import axis
from explorer.views.error_curve import KEY, error_curve, log_axis, outcome_text
from explorer.views.folding import WIDE, Notes, folded_note, readable
from explorer.views.markup import bold, escaped, shortened
from explorer.views.overview import fit_panel
from explorer.views.terms import terms

_GRID = ["tree side", "tree fit", "says says"], "56fr 44fr", "1fr 1fr auto"


def _tools(tree: Tree) -> list[Control]:
    settings, loose = tree.settings, {"min_gain": 0.0, "max_depth": None, "max_leaves": None, "prune": None}
    if not settings.min_gain and settings.max_depth is None and settings.max_leaves is None:
        return []
    return [
        button(
            "Overgrow first",
            "adopt",
            loose,
            help="Lift tolS and the limits on depth and leaves, to have more to prune.",
        )
    ]


def _ghosted(tree: Tree, gone: Flags, focus: int, lit: Flags, notes: Notes, note: str) -> Panel:
    """The whole tree, with what lies below the `gone` splits faint."""
    alive = survivors(tree, gone)

    def note_of(node: int) -> str:
        return " " if not alive[node] else COLLAPSED if gone[node] else notes.of(node)

    part, picture = readable(tree, WIDE, focus, notes=notes._replace(of=note_of))
    states = {node: "ghost" if not alive[node] else "marked" if lit[node] else "" for node in part.nodes}
    return panel(
        "The tree", note + folded_note(tree, part), tree={"svg": picture, "states": states, "focus": focus}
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
    return {
        "panels": {
            "side": panel(
                "Error of each subtree",
                "",
                controls,
                plot=error_curve(results, tree.method, leaves, across),
                legend=KEY,
            )
        }
    }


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
    alpha, last = path["alpha"].iloc[step], step == len(path) - 1
    gone = alphas <= alpha
    pruned, alive = without(tree, gone), survivors(tree, gone)
    strength = np.full(tree.n_nodes, np.nan)
    strength[alive] = link_strengths(pruned)
    weakest = np.zeros(tree.n_nodes, bool) if last else alphas == path["alpha"].iloc[step + 1]
    weakest &= np.append(True, ~weakest[tree.shape.parent[1:]])
    text = "Only the root is left."
    if not last:
        rise, lost = path["error"].diff().iloc[step + 1], -path["leaves"].diff().iloc[step + 1]
        working = (
            f"g(t) = {number(rise)} error saved / {count(lost, 'extra leaf', 'extra leaves')} "
            f"= {bold(number(path['alpha'].iloc[step + 1]))}"
        )
        text = (
            "Next goes the "
            f"{bold('weakest link', 'best')}{f' ({weakest.sum():,} tie)' * bool(weakest.sum() > 1)}: "
            f"{working}."
        )
    if not isinstance(results, str):
        text = f"{outcome_text(results, step, tree.method)}<br>{text}"
    note = (
        "g(t) is the error that a subtree saves for each leaf it adds. "
        "The least is outlined; faint nodes are pruned."
    )
    use = button(
        "Use this tree",
        "adopt",
        {"prune": ["alpha", adopt]},
        on=True,
        help="Make it the current tree on every page.",
    )
    panels = {
        "tree": _ghosted(
            tree,
            gone,
            int(weakest.argmax()),
            weakest,
            Notes(lambda node: f"g = {number(strength[node], 3)}", "g = 0.123"),
            note,
        ),
        "fit": fit_panel(pruned, features, brief=True),
        "says": sentence(text, [use]),
    }
    heading = (
        f"Step {step + 1:,} of {len(path):,} · α = {number(alpha)} "
        f"· {count(pruned.n_leaves, 'leaf', 'leaves')}"
    )
    return board(*_GRID, panels, heading=heading, tools=_tools(tree))


def review_step(
    tree: Tree,
    review: Review,
    order: Ints,
    step: int,
    features: Sequence[int],
    rule: list[Any],
    facts: Floats,
) -> Board:
    """One decision of a bottom-up pass. `facts` holds each node's validation rows, or its training errors."""
    decided = np.zeros(tree.n_nodes, bool)
    decided[order[: step + 1]] = True
    gone, node = decided & review.pruned, int(order[step]) if len(order) else 0
    pruned, final = without(tree, gone), without(tree, review.pruned)
    lit = np.arange(tree.n_nodes) == node
    use = button(
        "Use the pruned tree",
        "adopt",
        {"prune": rule},
        on=True,
        help="Make the final result the current tree on every page.",
    )
    result = (
        f"The whole pass takes {count(tree.n_leaves, 'leaf', 'leaves')} "
        f"down to {bold(f'{final.n_leaves:,}')}."
    )
    note = "Splits are judged from the bottom up. Faint nodes are pruned."
    panels = {
        "tree": _ghosted(
            tree, gone, node, lit, Notes(lambda other: "kept" if decided[other] else " ", "kept"), note
        ),
        "side": panel(
            "The decision at this node",
            html=_decision(tree, review, node, rule, facts)
            if len(order)
            else "A lone root has nothing to prune.",
        ),
        "fit": fit_panel(pruned, features, brief=True),
        "says": sentence(
            (
                f"{bold('Prune' if review.pruned[node] else 'Keep', 'best')} "
                f"this {'split' if len(order) else 'root'}. {result}"
            ),
            [use],
        ),
    }
    heading = (
        f"Split {min(step + 1, len(order)):,} of {len(order):,} "
        f"· {count(pruned.n_leaves, 'leaf', 'leaves')} left"
    )
    return board(*_GRID, panels, heading=heading, tools=_tools(tree))


def _decision(tree: Tree, review: Review, node: int, rule: list[Any], facts: Floats) -> str:
    leaf, subtree, pruned = (
        bold(number(review.as_leaf[node])),
        bold(number(review.as_subtree[node])),
        review.pruned[node],
    )
    lines = [f"<span class='muted'>{escaped(shortened(rule_text(rule_for(tree, node), 3), 110))}</span>"]
    if rule[0] == "holdout":
        what = "misclassified rows" if tree.method.classifies else f"total {terms(tree.method).score}"
        lines += [
            (
                f"{count(facts[node], 'validation row')} {'comes' if facts[node] == 1 else 'come'} here, "
                f"of the {facts[0]:,.0f} that the tree was not grown on. Their {what}:"
            ),
            f"as a leaf, {leaf};<br>with the subtree, {subtree}.",
            "The subtree does no better on new rows, so it goes."
            if pruned
            else "The subtree does better on new rows, so it stays.",
        ]
    else:
        rows = int(tree.records["rows"][node])
        rate = number(review.as_leaf[node] / rows, 3)
        lines += [
            (
                f"As a leaf it gets {facts[node]:,.0f} of {count(rows, 'row')} wrong. "
                f"At confidence {rule[1]:g}, its true error rate could be as high as {rate}."
            ),
            (
                f"Expected errors as a leaf: {rows:,} × {rate} = {leaf}.<br>The same estimate, "
                f"summed over the subtree's leaves: {subtree}."
            ),
            "The subtree does not beat the leaf by more than 0.1, so it goes."
            if pruned
            else "The subtree is better by more than 0.1, so it stays.",
        ]
    return '<div class="prose">' + "".join(f"<p>{line}</p>" for line in lines) + "</div>"


def gains_board(
    tree: Tree, training: Floats, held: Floats, whose: str, features: Sequence[int], folds: dict[int, int]
) -> Board:
    """Each split's gain a row, on the training rows and on held-out ones."""

    def gains(node: int) -> str:
        return f"train {number(training[node], 3)}\nheld {number(held[node], 3)}"

    part, picture = readable(tree, WIDE, 0, folds, Notes(gains, gains(0)))
    noise = (tree.records["children"] > 0) & (held <= 0)
    states = {node: "noise" for node in part.nodes if noise[node]}
    measure = "share misclassified" if tree.method.classifies else f"mean {terms(tree.method).score}"
    note = (
        f"How far each split lowers the {measure} of all training rows, and of all held-out rows."
        + folded_note(tree, part)
    )
    splits = count(tree.n_nodes - tree.n_leaves, "split")
    text = (
        f"{bold(f'{noise.sum():,}', 'right')} of {splits} {'gains' if noise.sum() == 1 else 'gain'} "
        f"nothing on {whose}. Those are dashed: they probably fit noise."
    )
    panels = {
        "tree": panel(
            "Gain on training rows and on held-out rows",
            note,
            tree={"svg": picture, "states": states, "action": "unfold"},
        ),
        "fit": fit_panel(tree, features, brief=True),
        "says": sentence(text, _tools(tree)),
    }
    return board(["tree fit", "says says"], "64fr 36fr", "1fr auto", panels)
