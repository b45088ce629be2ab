"""Trees side by side, and their scores on other rows."""

import numpy as np
import pandas as pd
import pytest
from engine.samples import mixed_table, numeric_table
from sklearn.metrics import confusion_matrix

from explorer.engine import grow
from explorer.engine.comparing import bias_and_variance, differing_splits, moved_rows, root_winners
from explorer.engine.methods import Settings
from explorer.engine.scoring import (
    confusion,
    hold_out,
    rows_reaching,
    score,
    starting_settings,
)


def test_only_the_deeper_splits_differ():
    frame = mixed_table(1, "squared_error", rows=80)
    a, b = grow(frame, "y", max_depth=2), grow(frame.iloc[:, ::-1], "y", max_depth=4)
    in_a, in_b = differing_splits(a, b)
    assert not in_a.any()
    np.testing.assert_array_equal(in_b, (b.shape.depth >= 2) & (b.records["children"] > 0))


def test_everything_below_a_different_split_differs():
    frame = numeric_table(0, 60)
    a, b = (grow(frame, "y", max_depth=2, cut=cut) for cut in ("observed", "midpoint"))
    assert [flags.sum() for flags in differing_splits(a, b)] == [3, 3]
    first, second = (int(tree.records["feature"][0]) for tree in (a, b))
    stump = grow(pd.DataFrame({"x": [1, 2], "y": [0, 0]}), "y")
    assert first == second and list(root_winners([stump, a, b]).items()) == [(first, [a, b]), (-1, [stump])]


def test_moved_rows_come_largest_first():
    frame = pd.DataFrame({"x": range(5), "y": [0, 0, 10, 10, 13]})
    a, b = grow(frame, "y", max_depth=1), grow(frame, "y")
    assert moved_rows(a, b, frame).index.tolist() == [4, 2, 3]
    assert moved_rows(a, a, frame).empty
    assert moved_rows(a, b, frame.iloc[:0]).empty


def test_bias_and_variance_add_up_to_the_error_of_refitted_trees():
    samples, probe = [numeric_table(seed, 16) for seed in range(4)], numeric_table(9, 30)
    found = bias_and_variance(samples, "y", Settings(min_leaf=4), probe, probe["y"].to_numpy())
    for row in found.itertuples():
        fits = np.array([grow(s, "y", min_leaf=4, max_leaves=row.leaves).predict(probe) for s in samples])
        assert row.variance == pytest.approx(fits.var(axis=0, ddof=1).mean())
        assert row.error == pytest.approx(((fits - probe["y"].to_numpy()) ** 2).mean())


def test_scores_on_held_out_rows():
    train, test = hold_out(numeric_table(0, 120, classes=3), 0.25, seed=1)
    assert (len(test), sorted([*train.index, *test.index])) == (30, list(range(120)))
    tree = grow(train, "y", method="gini", max_depth=2)
    table = tree.schema.labelled(test)
    result = score(tree, table)
    assert result.error == np.mean(tree.predict(test) != test["y"])
    assert score(tree, tree.grown_on.table).error == np.mean(tree.predict(train) != train["y"])
    np.testing.assert_array_equal(
        confusion(table, result.predicted), confusion_matrix(test["y"], tree.predict(test))
    )
    np.testing.assert_array_equal(rows_reaching(tree, tree.training.table), tree.records["rows"])


@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "linear"])
def test_starting_settings_do_not_depend_on_the_targets_unit(method):
    frames = [numeric_table(0, 80).assign(y=lambda f, unit=unit: f["y"] * unit) for unit in (1, 1e6)]
    a, b = (grow(f, "y", **vars(starting_settings(f, "y", method))) for f in frames)
    assert 1 < a.n_leaves == b.n_leaves < 30
