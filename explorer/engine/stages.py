"""A tree part of the way through its pruning. Flags and strengths go by the nodes of the unpruned tree."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.cutting import survivors
from explorer.engine.pruning import Review, link_strengths, without
from explorer.engine.tree import Tree


class Stage(NamedTuple):
    tree: Tree  # what is left
    gone: Flags  # the splits undone so far
    alive: Flags  # the nodes that are left


class Weakest(NamedTuple):
    """What a stage of cost-complexity pruning weighs, and what it cuts next."""

    strength: Floats  # g(t) of each split that is left
    splits: Flags  # the topmost splits that go next; none at the last stage
    saved: float  # the error that they save
    added: int  # and the leaves that they add


def _stage(tree: Tree, gone: Flags) -> Stage:
    return Stage(without(tree, gone), gone, survivors(tree, gone))


def path_stage(tree: Tree, alphas: Floats, path: pd.DataFrame, step: int) -> tuple[Stage, Weakest]:
    """Row `step` of a tree's `pruning_path`, given its `collapse_alphas`."""
    now = path.iloc[step]
    stage, strength = _stage(tree, alphas <= now["alpha"]), np.full(tree.n_nodes, np.nan)
    strength[stage.alive] = link_strengths(stage.tree)
    if step == len(path) - 1:
        return stage, Weakest(strength, np.zeros(tree.n_nodes, bool), 0.0, 0)
    then = path.iloc[step + 1]
    weakest = alphas == then["alpha"]
    weakest[1:] &= ~weakest[tree.shape.parent[1:]]
    return stage, Weakest(
        strength, weakest, then["error"] - now["error"], int(now["leaves"] - then["leaves"])
    )


def review_stage(tree: Tree, review: Review, judged: Ints) -> Stage:
    """After a bottom-up pass has decided on the splits `judged`."""
    gone = np.zeros(tree.n_nodes, bool)
    gone[judged] = review.pruned[judged]
    return _stage(tree, gone)


def noise_splits(tree: Tree, held_gains: Floats) -> Flags:
    """The splits that gain nothing on held-out rows."""
    return (tree.records["children"] > 0) & (held_gains <= 0)
