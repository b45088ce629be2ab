"""The values of a setting that are worth trying on a grown tree."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats
from explorer.engine.cutting import path_minimum, reaches, splits_made
from explorer.engine.ledgers import Ledger, summarise
from explorer.engine.methods import Settings
from explorer.engine.rounding import round_between
from explorer.engine.scoring import savings, training_losses
from explorer.engine.tree import Tree

_FINEST = 300  # steps along the axis; closer ones could not be seen


def gain_steps(tree: Tree, settings: Settings) -> tuple[Floats, list[float]]:
    """Where the tree changes as min_gain rises, and a round value for each stretch between.

    Stretch i is (edges[i], edges[i + 1]]. The stretch that holds the current value has that value.
    """
    floor, now = tree.settings.min_gain, settings.min_gain
    made = splits_made(tree, replace(settings, min_gain=floor, max_leaves=None))
    changes = np.unique(path_minimum(tree, reaches(tree))[made])
    top = max(changes.max(initial=0), now) or 1.0
    changes = changes[changes > top * 1e-7]
    if len(changes) > _FINEST:
        place = (np.log(changes / changes[0]) / np.log(changes[-1] / changes[0]) * _FINEST).astype(int)
        changes = changes[np.diff(place, append=-1) != 0]
    if settings.max_leaves is not None:  # most splits lie beyond the limit, and their loss changes nothing
        trees = [splits_made(tree, replace(settings, min_gain=float(gain))) for gain in [*changes, top * 2]]
        changes = changes[np.array([(a != b).any() for a, b in pairwise(trees)], bool)]
    first = min(changes.min(initial=top), now or top)
    edges = np.array([first / 2, *changes, top * 2])
    values = [floor, *(round_between(low, high) for low, high in pairwise(edges[1:]))]
    values[int(np.searchsorted(changes, now))] = now
    return edges, values


def size_steps(tree: Tree, settings: Settings, name: str) -> list[int]:
    """The depths, or numbers of leaves, from a lone root to the whole tree."""
    made = splits_made(tree, replace(settings, **{name: None}))  # type: ignore[arg-type]
    least = int(name == "max_leaves")
    most = (
        1 + int((tree.records["children"][made] - 1).sum())
        if least
        else int(tree.shape.depth[made].max(initial=-1)) + 1
    )
    most = min(most, 20_000)
    spread = np.geomspace(1, most, 120).round().astype(int).tolist() if most > 60 else []
    return sorted({*range(least, min(most, 60) + 1), *spread, getattr(settings, name) or least})


def path_errors(tree: Tree, alphas: Floats, folds: list[Ledger]) -> pd.DataFrame:
    """The errors of each subtree on a pruning path.

    As in Breiman's CART, the folds are pruned at the geometric middle of the subtree's range of alpha.
    """
    losses, middles = training_losses(tree), np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), np.inf)
    whole = Ledger(tree, 1.0, int(tree.records["rows"][0]), losses[0], savings(tree, losses))
    own = whole.along(tree.settings, "alpha", alphas.tolist())
    return summarise([own, *(fold.along(tree.settings, "alpha", middles.tolist()) for fold in folds)])
