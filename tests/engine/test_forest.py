"""Forests against direct computations, and against scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from engine.naive import CLASSIFIERS
from engine.samples import ALL, assert_same, mean_loss, mixed_table, numeric_table, sized
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from explorer import InputError
from explorer.engine import grow, grow_forest, using_threads
from explorer.engine.forest import draws, permutation_importance
from explorer.tables import load_dataset


def combined(method, predictions):
    return pd.Series(predictions).mode()[0] if method in CLASSIFIERS else np.mean(predictions)


@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "gini", "entropy"])
def test_a_bagged_tree_is_the_tree_of_its_sample(method):
    frame = mixed_table(1, method, rows=sized(300, 60))
    for tree in grow_forest(frame, "y", trees=2, max_features=4, method=method, min_leaf=2).trees:
        sample = frame.loc[frame.index.repeat(draws(tree))]
        assert len(sample) == len(frame)
        expected = grow(sample, "y", method=method, min_leaf=2)
        pd.testing.assert_frame_equal(tree.nodes(), expected.nodes(), atol=1e-9)


@pytest.mark.parametrize("method", ALL)
def test_predictions_and_out_of_bag_error_match_a_direct_computation(method):
    frame = mixed_table(3, method, rows=sized(80, 25))
    forest = grow_forest(frame, "y", trees=5, method=method, min_leaf=3)
    votes = np.array([tree.predict(frame) for tree in forest.trees])
    unseen = np.array([~np.isin(frame.index, tree.training.rows) for tree in forest.trees])
    assert forest.predict(frame).tolist() == pytest.approx([combined(method, row) for row in votes.T])
    for count in (1, 5):
        rows = np.flatnonzero(unseen[:count].any(axis=0))
        predicted = np.array([combined(method, votes[:count, row][unseen[:count, row]]) for row in rows])
        expected = mean_loss(method, predicted, frame["y"][rows])
        assert forest.oob_errors[count - 1] == forest.first(count).oob_error == pytest.approx(expected)
    error = mean_loss(method, forest.predict(frame), frame["y"])
    assert forest.errors_on(forest.schema.labelled(frame))[-1] == pytest.approx(error)
    if method in CLASSIFIERS:
        for label, shares in forest.predict_proba(frame).items():
            np.testing.assert_allclose(shares, (votes == label).mean(axis=0))


def test_the_seed_alone_fixes_each_tree():
    frame = mixed_table(1, "squared_error", rows=sized(8000, 60))
    with using_threads(1):
        few = grow_forest(frame, "y", trees=2, seed=5)
        predicted = few.predict(frame)
    with using_threads(3):
        more, lone = (grow_forest(frame, "y", trees=count, seed=5) for count in (4, 1))
        np.testing.assert_array_equal(more.first(2).predict(frame), predicted)
    for a, b in zip([*few.trees, *lone.trees], [*more.trees[:2], more.trees[0]], strict=True):
        assert_same(a, b)
    assert (grow_forest(frame, "y", trees=2, seed=6).predict(frame) != predicted).any()


def test_features_are_offered_evenly():
    frame = numeric_table(0, sized(600, 100), columns=6)
    tree = grow_forest(frame, "y", trees=1).trees[0]
    offered = np.array([tree.search(n).ratings.offered for n in np.flatnonzero(tree.records["children"])])
    assert (offered.sum(axis=1) == 2).all()
    np.testing.assert_allclose(offered.mean(axis=0), 1 / 3, atol=sized(0.08, 0.2))
    assert grow_forest(numeric_table(0, 9, 2, 17), "y", trees=1, method="gini").max_features == 4


def test_both_importances_find_the_feature_that_matters():
    frame = numeric_table(0, sized(1000, 100)).assign(y=lambda f: f["x2"])
    forest = grow_forest(frame, "y", trees=sized(20, 4), max_features=4)
    assert forest.importance == pytest.approx([0, 0, 1, 0], abs=0.01)
    expected = [0, 0, 2 * frame["y"].var(), 0]
    assert permutation_importance(forest) == pytest.approx(expected, rel=sized(0.1, 0.3), abs=0.01)


def bundled(load):
    x, y = load(return_X_y=True, as_frame=True)
    return x.assign(y=y)


@pytest.mark.needs_jit  # a few per cent can be told apart only with thousands of trees and rows
@pytest.mark.parametrize(
    ("make", "classes"),
    [
        (lambda: bundled(datasets.load_diabetes), False),
        (lambda: load_dataset("diamonds").select_dtypes("number").sample(1500, random_state=0), False),
        (lambda: load_dataset("friedman1", rows=1500), False),
        (lambda: load_dataset("moons", rows=3000, noise=0.4), True),
        (lambda: numeric_table(0, 2000, classes=4), True),
    ],
)
def test_test_error_is_within_five_per_cent_of_scikit_learns(make, classes):
    frame = make().set_axis(range(len(make().columns)), axis=1)
    target, method = frame.columns[-1], "gini" if classes else "squared_error"
    ours = theirs = 0
    for train, test in ((frame[::2], frame[1::2]), (frame[1::2], frame[::2])):
        forest = grow_forest(train, target, method=method, cut="midpoint")
        kind = RandomForestClassifier if classes else RandomForestRegressor
        peer = kind(max_features=forest.max_features, random_state=0).fit(train.iloc[:, :-1], train[target])
        ours += mean_loss(method, forest.predict(test), test[target])
        theirs += mean_loss(method, peer.predict(test.iloc[:, :-1]), test[target])
    assert ours == pytest.approx(theirs, rel=0.05)


@pytest.mark.parametrize(
    "bad",
    [{"trees": 0}, {"trees": 10**6}, {"max_features": 5}, {"max_features": 0.5}, {"seed": -1}, {"depth": 2}],
)
def test_bad_forests_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        grow_forest(numeric_table(0, 10), "y", **bad)
