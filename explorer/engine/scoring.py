"""How well a tree does: on all of a table, and node by node."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.compiled import Floats, Ints
from explorer.engine.methods import METHODS, Settings
from explorer.engine.table import Table, target_column
from explorer.engine.tree import Tree


class Score(NamedTuple):
    rows: int
    error: float  # the mean over rows: squared, absolute or misclassified; NaN if there are none
    predicted: Floats


def score(tree: Tree, table: Table) -> Score:
    predicted = tree.estimate(table.x)
    error = tree.method.loss(predicted, table.y).mean() if table.n_rows else np.nan
    return Score(table.n_rows, float(error), predicted)


def training_losses(tree: Tree) -> Floats:
    """For each node, the total loss of its training rows if it were a leaf."""
    if tree.method.classifies:
        return tree.records["rows"] - tree.class_counts.max(axis=1)
    return np.array(tree.records["error"])


def held_out_losses(tree: Tree, table: Table) -> Floats:
    """For each node, the total loss of the table's rows that reach it, if it were a leaf."""
    at = tree.route(table.x)
    deepest_first = np.argsort(-tree.shape.depth[at], kind="stable")
    at, y = at[deepest_first], table.y[deepest_first]
    x = table.x[:, deepest_first] if tree.method.leaf == "line" else table.x
    rising, losses = -tree.shape.depth[at], np.zeros(tree.n_nodes)
    for depth in range(tree.depth, -1, -1):
        count = np.searchsorted(rising, -depth, "right")
        np.add.at(losses, at[:count], tree.method.loss(tree.estimate(x[:, :count], at[:count]), y[:count]))
        at[:count] = tree.shape.parent[at[:count]]
    return losses


def rows_reaching(tree: Tree, table: Table) -> Ints:
    return tree.totals(np.bincount(tree.route(table.x), minlength=tree.n_nodes)).astype(int)


def savings(tree: Tree, losses: Floats) -> Floats:
    """How far each split lowers these losses; 0 at leaves. On held-out rows it may be negative."""
    below = np.bincount(tree.shape.parent[1:], losses[1:], tree.n_nodes)
    return np.where(tree.records["children"] > 0, losses - below, 0.0)


def gains_per_row(tree: Tree, held: Table) -> tuple[Floats, Floats]:
    """How far each split lowers the mean loss of the training rows, and that of the held-out rows."""
    training = savings(tree, training_losses(tree)) / tree.records["rows"][0]
    return training, savings(tree, held_out_losses(tree, held)) / held.n_rows


def confusion(table: Table, predicted: Floats) -> Ints:
    """Actual × predicted classes. Rows of a class that training never saw come in a last row."""
    classes = len(table.schema.classes)
    actual = np.where(table.y < 0, classes, table.y)
    counts = np.bincount((actual * classes + predicted).astype(int), minlength=(classes + 1) * classes)
    return counts.reshape(-1, classes)[: classes + bool((table.y < 0).any())]


def hold_out(frame: pd.DataFrame, share: float, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Part a table at random into rows to keep and a `share` held out. One row at least is kept."""
    count = min(round(len(frame) * share), len(frame) - 1)
    if count <= 0:
        return frame, frame.iloc[:0]
    held = np.zeros(len(frame), bool)
    held[np.random.default_rng(seed).permutation(len(frame))[:count]] = True
    return frame[~held], frame[held]


def starting_settings(frame: pd.DataFrame, target: Hashable, method: str) -> Settings:
    """Settings that give a readable tree whatever the target's unit.

    For regression a split must remove a four-hundredth of the target's whole error.
    """
    record, rows = METHODS[method], len(frame)
    if record.classifies:
        return Settings(method, min_leaf=2 if record.ratio else 1, max_depth=4 if rows > 100 else None)
    y = record.encode(target_column(frame, target).to_frame("y").assign(x=0.0), "y").y
    error = record.loss(np.full(len(y), np.median(y) if record.leaf == "median" else y.mean()), y).sum()
    min_leaf = (10 if rows >= 50 else 3) if record.leaf == "line" else (4 if rows >= 20 else 1)
    return Settings(method, min_gain=float(f"{error / 400:.0e}"), min_leaf=min_leaf)
