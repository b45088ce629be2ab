"""The counts behind bars and sentences: rows by class, leaves, draws and votes."""

from collections import Counter

import numpy as np

from explorer.engine.candidates import Search
from explorer.engine.compiled import Floats, Ints
from explorer.engine.forest import Forest, draws
from explorer.engine.tree import Tree


def commonest(counts: Ints | Floats, most: int) -> Ints:
    """The places of the `most` largest counts, in rising order. Of equal counts the earlier is kept."""
    return np.sort(np.argsort(-counts, kind="stable")[:most])


def classes_by_category(search: Search, feature: int, codes: Floats) -> Ints:
    """Classes × `codes`: a node's rows of each. The code NaN stands for the rows with no value."""
    table, missing = search.table, search.table.schema.features[feature].n_codes
    column = np.full(missing + 1, len(codes))  # all other categories share a last column, which is dropped
    column[np.nan_to_num(codes, nan=missing).astype(int)] = np.arange(len(codes))
    at = column[np.nan_to_num(table.x[feature][search.rows], nan=missing).astype(int)]
    shape = len(table.schema.classes), len(codes) + 1
    cells = table.y[search.rows].astype(int) * shape[1] + at
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[:, :-1]


def class_shares(tree: Tree, node: int) -> dict[int, float]:
    """Each class that has rows in a node, with its share of them, the largest first."""
    counts = Counter({code: rows for code, rows in enumerate(tree.class_counts[node].tolist()) if rows})
    return {code: rows / counts.total() for code, rows in counts.most_common()}


def leaves_under(tree: Tree, node: int) -> int:
    return int(np.searchsorted(tree.leaves, tree.shape.end[node]) - np.searchsorted(tree.leaves, node))


def draw_tally(tree: Tree) -> Ints:
    """How many rows a forest's member drew never, once, twice and more often."""
    return np.bincount(np.minimum(draws(tree), 3), minlength=4)


def opinions(forest: Forest, row: Floats) -> Floats:
    """Each tree's prediction for one encoded row."""
    return np.concatenate(list(forest.estimates(row[:, None])))


def votes(forest: Forest, row: Floats) -> dict[int, int]:
    """Each class that some tree predicts for one encoded row, and how many do."""
    return dict(sorted(Counter(opinions(forest, row).astype(int).tolist()).items()))
