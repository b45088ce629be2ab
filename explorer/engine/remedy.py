"""The settings that would let a leaf split."""

import numpy as np

from explorer.engine.candidates import Search, search_rows
from explorer.engine.cutting import best_first
from explorer.engine.edits import address, node_at
from explorer.engine.nodes import Stop
from explorer.engine.rounding import rounded_down
from explorer.engine.search import reach
from explorer.engine.tree import Tree

_BY_A_SETTING = (Stop.MAX_DEPTH, Stop.MIN_LEAF, Stop.MIN_GAIN)


def remedy(tree: Tree, leaf: int, search: Search) -> dict[str, float]:
    """The least changes of min_leaf, min_gain and max_depth under which a leaf's rows would be split.

    Empty if no such change would do it.
    """
    settings, changes = tree.settings, dict[str, float]()
    if tree.stop(leaf) not in _BY_A_SETTING:
        return {}
    if search.winner is None:
        rows = len(search.rows)
        offered = (scan for scan in search.scans if search.ratings.offered[scan.index])
        widest = max(int(np.minimum(scan.left, rows - scan.left).max(initial=0)) for scan in offered)
        if not 0 < widest < settings.min_leaf:
            return {}
        changes["min_leaf"] = widest
        rules = search.rules._replace(min_leaf=widest)
        search = search_rows(search.table, search.method, rules, search.rows, int(tree.shape.start[leaf]))
    if search.winner is None:
        return {}
    gain = float(search.gains(search.winner[0], np.array([search.winner[1]]))[0])
    enough = reach(gain, search.total, len(search.rows), search.rules.per_row)
    if enough < settings.min_gain:
        changes["min_gain"] = rounded_down(enough) if gain else 0.0
    if settings.max_depth is not None and tree.shape.depth[leaf] >= settings.max_depth:
        changes["max_depth"] = int(tree.shape.depth[leaf]) + 1
    return changes


def leaves_needed(tree: Tree, leaf: int, unlimited: Tree) -> int:
    """The max_leaves at which a leaf's turn comes, given the tree grown without that limit."""
    children = unlimited.records["children"]
    order = best_first(unlimited, children > 0, np.inf)
    turn = order.index(node_at(unlimited, address(tree, leaf)))
    return 1 + int((children[order[: turn + 1]] - 1).sum())
