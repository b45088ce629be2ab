"""Grow once, cut many: the tree for stricter settings is the top of a tree already grown."""

import heapq
from dataclasses import replace

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.methods import Settings
from explorer.engine.nodes import Stop, least_above
from explorer.engine.search import reach
from explorer.engine.tree import Tree


def cut(tree: Tree, settings: Settings) -> Tree:
    """The tree that `settings` would grow, which may be stricter in min_gain, max_depth and max_leaves."""
    return replace(make_leaves(tree, _stops(tree, settings)), settings=settings)


def splits_made(tree: Tree, settings: Settings) -> Flags:
    """The nodes that still split under `settings`."""
    return _still_split(tree, _stops(tree, settings))


def _still_split(tree: Tree, stops: Ints) -> Flags:
    return survivors(tree, stops > 0) & (stops == 0) & (tree.records["children"] > 0)


def _stops(tree: Tree, settings: Settings) -> Ints:
    records, stops = tree.records, np.zeros(tree.n_nodes, np.int32)
    stops[reaches(tree) < settings.min_gain] = Stop.MIN_GAIN
    if settings.max_depth is not None:
        stops[(tree.shape.depth == settings.max_depth) & (records["stop"] != Stop.PURE)] = Stop.MAX_DEPTH
    stops[records["stop"] == Stop.FORCED] = 0
    if settings.max_leaves is not None:
        splits = _still_split(tree, stops)
        stops[splits] = Stop.MAX_LEAVES
        stops[best_first(tree, splits, settings.max_leaves)] = 0
    return stops


def reaches(tree: Tree) -> Floats:
    """For each split, the largest min_gain that lets it be made; NaN at leaves."""
    records = tree.records
    return reach(records["gain"], records["error"], records["rows"], tree.method.classifies)


def path_minimum(tree: Tree, values: Floats) -> Floats:
    """For each node, the least of `values` from the root down to it."""
    least = np.array(values, np.float64)
    least_above(tree.shape.parent, least)
    return least


def best_first(tree: Tree, splits: Flags, max_leaves: float) -> list[int]:
    """These splits in the order that best-first growth makes them, until one would pass `max_leaves`.

    Gains that agree to ten digits are tied, and the leftmost node goes first.
    """
    children, gains = tree.records["children"], tree.gains
    frontier, order, leaves = [(0.0, 0)] if splits[0] else [], [], 1
    while frontier:
        node = heapq.heappop(frontier)[1]
        leaves += int(children[node]) - 1
        if leaves > max_leaves:
            break
        order.append(node)
        for child in tree.children(node):
            if splits[child]:
                gain = gains[child] if tree.records["gain"][child] else 0.0
                heapq.heappush(frontier, (-float(f"{gain:.9e}"), child))
    return order


def survivors(tree: Tree, ended: Flags) -> Flags:
    """The nodes that are left when those marked `ended` become leaves."""
    open_above = path_minimum(tree, np.where(ended, 0.0, 1.0))
    return np.append(True, open_above[tree.shape.parent[1:]] > 0)


def make_leaves(tree: Tree, stops: Ints) -> Tree:
    """Turn each node whose `stops` is not 0 into a leaf, for that reason."""
    if not stops.any():
        return tree
    kept = survivors(tree, stops > 0)
    records, stops = tree.records[kept], stops[kept]
    ended = stops > 0
    records["stop"][ended] = stops[ended]
    blank = {
        "children": 0,
        "feature": -1,
        "routes": -1,
        "missing": 0,
        "grain": 0,
        "threshold": np.nan,
        "gain": np.nan,
    }
    for field, value in blank.items():
        records[field][ended] = value
    return replace(tree, records=records, stored=None if tree.stored is None else tree.stored[kept])


def visiting_order(tree: Tree) -> Ints:
    """The nodes in the order that the algorithm settles them: depth first, or with max_leaves best first."""
    if tree.settings.max_leaves is None:
        return np.arange(tree.n_nodes)
    return np.array([*best_first(tree, tree.records["children"] > 0, tree.n_leaves), *tree.leaves], np.intp)
