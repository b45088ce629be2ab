from dataclasses import asdict, replace

import numpy as np
import pytest

from explorer.engine import grow, prune, pruning_path
from explorer.engine.curves import gain_steps, path_errors, size_steps
from explorer.engine.edits import address, node_at
from explorer.engine.ledgers import over_folds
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


def test_size_steps_run_from_the_root_to_the_whole_tree():
    whole = grow(FRAME, "y", min_leaf=4)
    assert size_steps(whole, whole.settings, "max_depth") == list(range(whole.depth + 1))
    assert size_steps(whole, whole.settings, "max_leaves") == list(range(1, whole.n_leaves + 1))


def test_path_errors_equal_pruning_each_fold():
    tree, fold = grow(FRAME, "y", min_leaf=6), np.arange(60) % 3
    path = pruning_path(tree)
    folds = over_folds(FRAME, "y", [tree.settings], fold, 0, lambda ledger: ledger)[0][1:]
    results = path_errors(tree, path["alpha"].to_numpy(), folds)
    assert results["leaves"].tolist() == path["leaves"].tolist()
    for place, middle in enumerate(np.sqrt(path["alpha"] * path["alpha"].shift(-1)).fillna(1e9)):
        pruned = [prune(grow(FRAME[fold != k], "y", min_leaf=6), alpha=middle * 2 / 3) for k in range(3)]
        misses = np.concatenate([(t.predict(FRAME) - FRAME["y"])[fold == k] for k, t in enumerate(pruned)])
        assert results["cv_error"][place] == pytest.approx((misses**2).mean())
