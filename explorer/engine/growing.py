"""From a DataFrame to a tree."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from explorer.engine.compiled import Ints
from explorer.engine.cutting import cut
from explorer.engine.entries import sort_table
from explorer.engine.methods import METHODS, Settings, default_method
from explorer.engine.schedule import grow_sample
from explorer.engine.table import Table
from explorer.engine.tree import Training, Tree


def grow(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    method: str | None = None,
    min_gain: float = 0,
    min_leaf: int = 1,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    cut: str = "observed",
) -> Tree:
    """Grow a tree that predicts `target` from every other column.

    `min_gain` is the textbook's tolS and `min_leaf` its tolN. `method` defaults to "squared_error"
    for a numeric target and to "gini" for any other. Rows with no target are left out.
    """
    method = default_method(frame, target) if method is None else method
    settings = Settings(method, min_gain, min_leaf, max_depth, max_leaves, cut)
    return grow_table(METHODS[method].encode(frame, target), settings)


def grow_table(table: Table, settings: Settings) -> Tree:
    """Grow a tree on every row of an encoded table."""
    return grow_sorted(Training(table, np.arange(table.n_rows, dtype=np.int32)), sort_table(table), settings)


def grow_sorted(training: Training, entries: Ints, settings: Settings) -> Tree:
    """Grow a tree from the entries of the training rows, which are used up."""
    table = training.table
    rules = settings.rules(table, training.offered, training.seed)
    records, routes = grow_sample(table, METHODS[settings.method], rules, training.rows, entries)
    tree = Tree(table.schema, settings, records, routes, training)
    return tree if settings.max_leaves is None else cut(tree, settings)
