"""Reduced-error pruning and C4.5's, one decision at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.engine.compiled import Floats, Ints
from explorer.engine.pruning import Review, without
from explorer.engine.stages import review_stage
from explorer.engine.tree import Tree
from explorer.export.wording import count, number
from explorer.views.board import Board, button, panel, sentence
from explorer.views.folding import Notes
from explorer.views.labels import short_rule
from explorer.views.markup import bold, escaped, paragraphs
from explorer.views.panels import fit_panel
from explorer.views.pruning_frame import ghosted, stage_board
from explorer.views.terms import terms

_NOTE = "Splits are judged from the bottom up. Faint nodes are pruned."


def review_step(
    tree: Tree,
    review: Review,
    order: Ints,
    step: int,
    features: Sequence[int],
    rule: list[Any],
    facts: Floats,
) -> Board:
    """`facts` holds each node's validation rows, or for C4.5 its training errors."""
    judged, node = order[: step + 1], int(order[step]) if len(order) else 0
    stage, decided = review_stage(tree, review, judged), set(judged.tolist())
    notes = Notes(lambda other: "kept" if other in decided else " ", "kept")
    decision = (
        _decision(tree, review, node, rule, facts) if len(order) else "A lone root has nothing to prune."
    )
    before, after = count(tree.n_leaves, "leaf", "leaves"), without(tree, review.pruned).n_leaves
    fate, what = bold("Prune" if review.pruned[node] else "Keep", "best"), "split" if len(order) else "root"
    outcome = f"takes {before} down to {bold(f'{after:,}')}" if after < tree.n_leaves else "prunes nothing"
    text = f"{fate} this {what}. The whole pass {outcome}."
    help = "Make the final result the current tree on every page."
    panels = {
        "tree": ghosted(tree, stage, np.arange(tree.n_nodes) == node, notes, _NOTE),
        "side": panel("The decision at this node", html=decision),
        "fit": fit_panel(stage.tree, features),
        "says": sentence(text, [button("Use the pruned tree", "adopt", {"prune": rule}, on=True, help=help)]),
    }
    left = count(stage.tree.n_leaves, "leaf", "leaves")
    return stage_board(tree, panels, f"Split {len(judged):,} of {len(order):,} · {left} left")


def _decision(tree: Tree, review: Review, node: int, rule: list[Any], facts: Floats) -> str:
    if rule[0] == "holdout":
        lines = _on_new_rows(tree, review, node, facts)
    else:
        lines = _by_estimate(tree, review, node, rule[1], facts[node])
    where = f"<span class='muted'>{escaped(short_rule(tree, node, 110))}</span>"
    return paragraphs([where, *lines], "prose")


def _on_new_rows(tree: Tree, review: Review, node: int, rows: Floats) -> list[str]:
    come = f"{count(rows[node], 'validation row')} {'comes' if rows[node] == 1 else 'come'}"
    what = "misclassified rows" if tree.method.classifies else f"total {terms(tree.method).score}"
    leaf, subtree = (bold(number(cost[node])) for cost in (review.as_leaf, review.as_subtree))
    better, fate = ("no better", "goes") if review.pruned[node] else ("better", "stays")
    return [
        f"{come} here, of the {rows[0]:,.0f} that the tree was not grown on. Their {what}:",
        f"as a leaf, {leaf};<br>with the subtree, {subtree}.",
        f"The subtree does {better} on new rows, so it {fate}.",
    ]


def _by_estimate(tree: Tree, review: Review, node: int, confidence: float, wrong: float) -> list[str]:
    rows = int(tree.records["rows"][node])
    rate = number(review.as_leaf[node] / rows, 3)
    leaf, subtree = (bold(number(cost[node])) for cost in (review.as_leaf, review.as_subtree))
    better, fate = ("does not beat the leaf", "goes") if review.pruned[node] else ("is better", "stays")
    limit = f"At confidence {confidence:g}, its true error rate could be as high as {rate}."
    below = f"The same estimate, summed over the subtree's leaves: {subtree}."
    return [
        f"As a leaf it gets {wrong:,.0f} of {count(rows, 'row')} wrong. {limit}",
        f"Expected errors as a leaf: {rows:,} × {rate} = {leaf}.<br>{below}",
        f"The subtree {better} by more than 0.1, so it {fate}.",
    ]
