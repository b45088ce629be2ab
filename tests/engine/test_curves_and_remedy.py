from dataclasses import asdict, replace

import numpy as np
import pytest

from explorer.engine import grow
from explorer.engine.curves import gain_steps
from explorer.engine.edits import address, node_at
from explorer.engine.nodes import Stop
from explorer.engine.remedy import leaves_needed, remedy
from explorer.tables import load_dataset

FRAME = load_dataset("surface", rows=60)


@pytest.mark.parametrize("max_leaves", [None, 5])
def test_the_gain_curve_steps_exactly_where_the_tree_changes(max_leaves):
    whole = grow(FRAME, "y", min_leaf=4)
    edges, values = gain_steps(whole, replace(whole.settings, min_gain=0.7, max_leaves=max_leaves))

    def leaves(gain):
        return grow(FRAME, "y", min_leaf=4, min_gain=gain, max_leaves=max_leaves).n_leaves

    assert 0.7 in values and leaves(values[-1]) == 1
    for below, edge, above in zip(values, edges[1:-1], values[1:], strict=False):
        assert leaves(below) == leaves(edge * (1 - 1e-9)) > leaves(edge * (1 + 1e-9)) == leaves(above)


@pytest.mark.parametrize(
    "settings", [{"min_gain": 2}, {"min_leaf": 7, "min_gain": 1}, {"max_depth": 2, "min_gain": 3}]
)
def test_a_remedy_is_enough_and_no_more_than_needed(settings):
    tree = grow(FRAME, "y", **settings)
    for leaf in tree.leaves.tolist():
        changes = remedy(tree, leaf, tree.search(leaf))
        rows, cured = FRAME.iloc[np.sort(tree.rows(leaf))], asdict(tree.settings) | changes | {"max_depth": 1}
        assert (grow(rows, "y", **cured).n_leaves == 2) == bool(changes)
        assert ("max_depth" in changes) == (tree.stop(leaf) == Stop.MAX_DEPTH)
        for name in changes.keys() - {"max_depth"}:
            stricter = changes[name] + 1 if name == "min_leaf" else changes[name] * 1.011
            assert grow(rows, "y", **cured | {name: stricter}).n_leaves == 1


def test_leaves_needed_is_when_a_leafs_turn_comes():
    tree = grow(FRAME, "y", max_leaves=4)
    for leaf in tree.leaves.tolist():
        needed = leaves_needed(tree, leaf, grow(FRAME, "y"))
        trees = [grow(FRAME, "y", max_leaves=limit) for limit in (needed - 1, needed)]
        assert [bool(t.children(node_at(t, address(tree, leaf)))) for t in trees] == [False, True]
