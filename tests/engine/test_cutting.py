"""Every cut of a grown tree equals a fresh fit."""

import numpy as np
import pytest
from engine.samples import ALL, assert_same, mixed_table, numeric_table, random_settings, sized

from explorer.engine import grow
from explorer.engine.cutting import cut, visiting_order
from explorer.engine.entries import sort_table
from explorer.engine.methods import METHODS, Settings
from explorer.engine.schedule import grow_sample


@pytest.mark.parametrize("method", ALL)
def test_a_cut_equals_a_fresh_fit(method):
    for seed in range(sized(40, 4)):
        frame, settings = mixed_table(seed, method), random_settings(seed, method)
        full = grow(frame, "y", method=method, min_leaf=settings["min_leaf"], cut=settings["cut"])
        for gain in [settings["min_gain"], *full.nodes()["gain"].dropna()[:2]]:
            stricter = settings | {"min_gain": gain}
            assert_same(cut(full, Settings(**stricter)), grow(frame, "y", **stricter))


@pytest.mark.parametrize("method", ALL)
def test_max_leaves_on_a_large_table_equals_a_cut_of_the_full_tree(method):
    frame = mixed_table(3, method, rows=sized(20_000, 80))
    full = grow(frame, "y", method=method)
    for leaves in sized([1, 2, 9, 31, 400, 10**6], [9]):
        settings = Settings(method, max_leaves=leaves)
        assert_same(cut(full, settings), grow(frame, "y", **vars(settings)))


def test_max_leaves_spares_most_of_the_growing():
    frame, method = numeric_table(0, sized(20_000, 1000)), METHODS["squared_error"]
    table, rows = method.encode(frame, "y"), np.arange(len(frame), dtype=np.int32)
    records, _ = grow_sample(table, method, Settings(max_leaves=10).rules(table), rows, sort_table(table))
    assert 19 <= len(records) < len(frame) / 4


def test_nodes_are_visited_best_first_under_max_leaves():
    frame = numeric_table(0, 100)
    tree = grow(frame, "y", max_leaves=8)
    order = visiting_order(tree)
    assert sorted(order) == list(range(tree.n_nodes))
    for leaves in range(2, 8):
        smaller = grow(frame, "y", max_leaves=leaves)
        np.testing.assert_allclose(tree.gains[order[: leaves - 1]].sum(), smaller.gains.sum())
