"""Slices of a model against its predictions, point by point."""

import numpy as np
import pandas as pd
import pytest
from engine.samples import mixed_table, numeric_table, sized

from explorer.engine import grow, grow_forest
from explorer.engine.slices import ends, grid, nearest_changes, partial_dependence


@pytest.mark.parametrize("features", [[0], [1, 0], [1, 3]])
def test_no_cell_of_an_exact_grid_holds_two_leaves(features):
    tree = grow(numeric_table(0, 150), "y", min_leaf=3)
    table = tree.training.table
    cells = grid([tree], table, features, table.typical, 500)
    points = np.repeat(table.typical[:, None], table.n_rows, axis=1)
    points[features] = table.x[features]
    places = tuple(np.searchsorted(axis.edges, points[axis.feature]) - 1 for axis in reversed(cells.axes))
    assert cells.exact
    np.testing.assert_array_equal(ends(tree, cells)[0].reshape(cells.shape)[places], tree.route(points))
    assert not grid([tree], table, features, table.typical, 1).exact


def test_categories_and_gaps_get_a_cell_each():
    frame = mixed_table(1, "squared_error", rows=80)[["few", "y"]]
    tree = grow(frame, "y")
    cells = grid([tree], tree.training.table, [0], tree.training.table.typical, 50)
    np.testing.assert_allclose(ends(tree, cells)[1], frame.groupby("few", dropna=False)["y"].mean())


def test_the_ends_of_a_model_trees_cells_lie_on_its_lines():
    x = np.arange(-10.0, 11)
    tree = grow(pd.DataFrame({"x": x, "y": np.where(x <= 0, -x, 3 * x + 5)}), "y", method="linear")
    cells = grid([tree], tree.training.table, [0], tree.training.table.typical, 50)
    low, cut, high = cells.axes[0].edges
    np.testing.assert_allclose(ends(tree, cells)[1:], [[-low, 3 * cut + 5], [-cut, 3 * high + 5]], atol=1e-9)


def test_partial_dependence_is_the_mean_prediction():
    frame = numeric_table(0, 50)
    forest = grow_forest(frame, "y", trees=3)
    axis, means = partial_dependence(forest, 1, np.arange(20), cells=5)
    np.testing.assert_allclose(
        means[:, 0], [forest.predict(frame[:20].assign(x1=v)).mean() for v in axis.probes]
    )


def test_nearest_changes_match_a_walk_along_each_feature():
    tree = grow(numeric_table(0, 100, classes=3), "y", method="gini")
    x = tree.training.table.x
    for row in x.T[: sized(10, 2)]:
        expected, now = set(), tree.estimate(row[:, None])[0]
        for j in range(len(x)):
            walk = np.repeat(row[:, None], x.shape[1], axis=1)
            walk[j] = values = np.sort(x[j])
            changed = values[tree.estimate(walk) != now]
            expected |= {(j, "<=", value) for value in changed[changed < row[j]][-1:]}
            expected |= {(j, ">", values[values < value][-1]) for value in changed[changed > row[j]][:1]}
        assert {change[:3] for change in nearest_changes(tree, row)} == expected
