"""Splits and leaves made by hand."""

import numpy as np
import pytest
from engine.naive import Naive
from engine.samples import ALL, assert_same, mixed_table, numeric_table, sized

from explorer.engine import grow
from explorer.engine.edits import Edit, address, apply_edits, node_at, split_edit


@pytest.mark.parametrize("method", ALL)
def test_any_candidate_can_be_forced_and_the_rest_regrows_greedily(method):
    for seed in range(sized(10, 1)):
        frame, random = mixed_table(seed, method, rows=60), np.random.default_rng(seed)
        settings = {"method": method, "min_leaf": 3, "max_depth": 3}
        tree, naive = grow(frame, "y", **settings), Naive(frame, **settings)
        node = int(random.integers(tree.n_nodes))
        for scan in (scan for scan in tree.search(node).scans if scan.scan.size):
            k = int(random.integers(scan.scan.size))
            edited, problems = apply_edits(tree, [split_edit(tree, node, scan, k)])
            assert problems == []
            assert edited.taken(node, edited.search(node)) == (scan.index, k)
            sent = scan.children(k, scan.table.x[scan.index][scan.rows])
            for number, child in enumerate(edited.children(node)):
                assert sorted(edited.rows(child)) == sorted(scan.rows[sent == number])
            for below in range(node + 1, edited.shape.end[node]):
                greedy = naive.node(edited.rows(below).tolist(), min(3, edited.shape.depth[below]))
                parts = [sorted(edited.rows(child)) for child in edited.children(below)]
                assert parts == ([sorted(part) for part in greedy.split.parts] if greedy.split else [])
            reached = edited.apply(frame)
            assert all((reached[edited.rows(leaf)] == leaf).all() for leaf in edited.leaves)
        assert_same(tree, grow(frame, "y", **settings))


def test_a_leaf_by_hand():
    frame = numeric_table(0, 50)
    tree = grow(frame, "y", max_depth=3)
    assert [node_at(tree, address(tree, node)) for node in range(tree.n_nodes)] == list(range(tree.n_nodes))
    edited, rows = apply_edits(tree, [Edit((0,))])[0], tree.rows(1)
    expected = tree.predict(frame)
    expected[rows] = frame["y"][rows].mean()
    np.testing.assert_allclose(edited.predict(frame), expected)
    assert edited.nodes()["stop"][1] == "by_hand"


@pytest.mark.parametrize("path", [(), (0,), (1,)])
def test_a_forced_split_keeps_to_max_leaves(path):
    tree = grow(numeric_table(0, sized(3000, 80)), "y", max_leaves=8)
    edited, problems = apply_edits(tree, [Edit(path, "x2", 2.0)])
    assert (edited.n_leaves, problems) == (8, [])
    assert edited.nodes()["feature"][node_at(edited, path)] == "x2"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit((0, 0, 0)), "no longer has that node"),
        (Edit((), "gone", 1.0), "not among the features"),
        (Edit((), "x0", 99.0), "no longer a candidate"),
        (Edit((), "x0", -99.0), "no longer a candidate"),
    ],
)
def test_an_impossible_edit_is_left_out_and_explained(edit, cause):
    tree = grow(numeric_table(0, 20), "y", max_depth=1)
    edited, [problem] = apply_edits(tree, [edit])
    assert edited is tree
    assert cause in problem
