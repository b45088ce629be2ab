"""Pruning: by cost-complexity, by error on validation rows, and by C4.5's pessimistic estimate."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.compiled import Flags, Floats, Ints, inline, kernel
from explorer.engine.cutting import make_leaves, path_minimum
from explorer.engine.methods import amount
from explorer.engine.nodes import Stop, slack
from explorer.engine.rounding import round_between
from explorer.engine.scoring import held_out_losses, training_losses
from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.errors import InputError

CLOSE = 1e-10  # alphas within this share of each other are one


class Review(NamedTuple):
    """A bottom-up pass: each node's cost as a leaf, and as a subtree already pruned below."""

    as_leaf: Floats
    as_subtree: Floats
    pruned: Flags


def prune(
    tree: Tree,
    *,
    alpha: float | None = None,
    holdout: pd.DataFrame | None = None,
    confidence: float | None = None,
) -> Tree:
    """Prune by exactly one of three rules.

    `alpha` gives the smallest subtree that minimises total leaf error + alpha × leaves. `holdout`
    removes every split that does not lower the error on those rows. `confidence` (C4.5 uses 0.25)
    removes every split that does not lower a pessimistic estimate of the errors.
    """
    if sum(rule is not None for rule in (alpha, holdout, confidence)) != 1:
        raise InputError("Give prune exactly one of alpha, holdout and confidence.")
    if alpha is not None:
        return without(tree, collapse_alphas(tree) <= amount(alpha, "alpha") * (1 + CLOSE))
    if confidence is not None:
        return without(tree, review_pessimistic(tree, confidence).pruned)
    return without(tree, review_held_out(tree, tree.schema.labelled(holdout)).pruned)


def without(tree: Tree, splits: Flags) -> Tree:
    return make_leaves(tree, np.where(splits & (tree.records["children"] > 0), Stop.PRUNED, 0))


def pruning_path(tree: Tree) -> pd.DataFrame:
    """The best subtree from each `alpha` up to the next: its `leaves` and their total `error`."""
    alphas, inner = collapse_alphas(tree), tree.records["children"] > 0
    steps, step = np.unique(np.append(0.0, alphas[inner]), return_inverse=True)
    lost = np.bincount(step[1:], tree.records["children"][inner] - 1, len(steps)).cumsum().astype(int)
    rise = np.bincount(step[1:], tree.gains[inner], len(steps)).cumsum()
    error = tree.records["error"][tree.leaves].sum() + rise
    return pd.DataFrame({"alpha": steps, "leaves": tree.n_leaves - lost, "error": error})


def round_alpha(alphas: Floats, step: int) -> float:
    """A short number that prunes to this step of a path with these alphas."""
    ceiling = alphas[step + 1] * (1 - 3 * CLOSE) if step + 1 < len(alphas) else 2 * alphas[step]
    return round_between(alphas[step], ceiling) if step else 0.0


def link_strengths(tree: Tree) -> Floats:
    """g(t): the error that each subtree saves for each leaf that it adds; NaN at leaves."""
    added = tree.totals(np.maximum(tree.records["children"] - 1, 0))
    return tree.totals(tree.gains) / np.where(added > 0, added, np.nan)


def collapse_alphas(tree: Tree) -> Floats:
    """For each split, the alpha from which pruning removes it; infinity at leaves."""
    records = tree.records
    tie, inner = slack(records["error"], records["rows"]), np.flatnonzero(records["children"])
    saved, added = np.where(tree.gains > tie, tree.gains, 0.0), records["children"] - 1.0
    own = np.full(tree.n_nodes, np.inf)
    _weakest_links(tree.shape.parent, saved, added, own, np.full((3, tree.n_nodes), -1))
    alphas = np.where(records["children"] > 0, path_minimum(tree, own), np.inf)
    order = inner[np.argsort(alphas[inner], kind="stable")]
    rising = alphas[order]
    apart = np.diff(rising, prepend=-np.inf) > 4 * CLOSE * rising
    alphas[order] = rising[apart][apart.cumsum() - 1]
    return alphas


@kernel
def _weakest_links(parent: Ints, saved: Floats, added: Floats, alpha: Floats, heaps: Ints) -> None:
    """From the leaves up, find the alpha at which each node would collapse, in n log n.

    A node collapses at (error saved) / (leaves added), counting only the splits below it that last
    longer than it does. Each subtree keeps its splits in a heap with the longest-lasting on top.
    """
    top, left, right = heaps[0], heaps[1], heaps[2]
    for node in range(len(parent) - 1, -1, -1):
        if added[node] < 0:
            continue
        below = top[node]
        while below >= 0 and alpha[below] >= saved[node] / added[node]:
            saved[node] += saved[below]
            added[node] += added[below]
            below = _merge(left[below], right[below], alpha, left, right)
        alpha[node], left[node] = saved[node] / added[node], below
        if node:
            top[parent[node]] = _merge(top[parent[node]], node, alpha, left, right)


@inline
def _merge(a: int, b: int, key: Floats, left: Ints, right: Ints) -> int:
    """Merge two skew heaps, and return the new top."""
    top = last = -1
    while a >= 0 or b >= 0:
        if a < 0 or (b >= 0 and key[b] > key[a]):
            a, b = b, a
        if last < 0:
            top = a
        else:
            left[last] = a
        if b < 0:
            break
        last, a = a, right[a]
        right[last] = left[last]
    return top


def review_held_out(tree: Tree, table: Table) -> Review:
    """Reduced-error pruning: a subtree stays only if it beats a leaf on the validation rows."""
    if not table.n_rows:
        raise InputError("The validation table has no row with a target. Hold out more rows.")
    losses = held_out_losses(tree, table)
    return _review(tree, losses, losses * CLOSE)


def review_pessimistic(tree: Tree, confidence: float) -> Review:
    """C4.5's error-based pruning, which gives a leaf the benefit of a tenth of an error."""
    if not tree.method.classifies:
        raise InputError(
            "Pruning by confidence counts misclassified rows. For regression use alpha or holdout."
        )
    if not 0 < amount(confidence, "confidence") <= 0.5:
        raise InputError(f"confidence must be above 0 and at most 0.5; it is {confidence!r}.")
    errors = pessimistic_errors(tree.records["rows"], training_losses(tree), confidence)
    return _review(tree, errors, np.full(tree.n_nodes, 0.1))


def pessimistic_errors(rows: Ints, wrong: Floats, confidence: float) -> Floats:
    """Rows × the upper confidence limit of the error rate: exact with no errors, else Wilson's."""
    z, n = -NormalDist().inv_cdf(confidence), rows.astype(float)
    rate = np.minimum((wrong + 0.5) / n, 1)
    spread = z * np.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
    upper = (rate + z * z / (2 * n) + spread) / (1 + z * z / n)
    return n * np.where(wrong == 0, 1 - confidence ** (1 / n), upper)


def _review(tree: Tree, as_leaf: Floats, margin: Floats) -> Review:
    review = Review(as_leaf, np.zeros(tree.n_nodes), np.zeros(tree.n_nodes, bool))
    _from_below(tree.shape.parent, tree.records["children"] > 0, margin, review)
    return review


@kernel
def _from_below(parent: Ints, inner: Flags, margin: Floats, review: Review) -> None:
    for node in range(len(parent) - 1, -1, -1):
        review.pruned[node] = inner[node] and review.as_leaf[node] <= review.as_subtree[node] + margin[node]
        stays = inner[node] and not review.pruned[node]
        if node:
            review.as_subtree[parent[node]] += review.as_subtree[node] if stays else review.as_leaf[node]


def review_order(tree: Tree) -> Ints:
    """The splits in the order that a bottom-up pass meets them: children first, left to right."""
    inner = np.flatnonzero(tree.records["children"])
    return inner[np.lexsort((-inner, tree.shape.end[inner]))]
