"""Grown trees against brute force, and against scikit-learn."""

import math

import numpy as np
import pytest
from engine.naive import Naive
from engine.samples import ALL, mixed_table, numeric_table, random_settings, sized
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from explorer.engine import grow


def assert_matches(tree, root):
    expected = list(root.walk())
    for (number, ours), node in zip(tree.nodes().iterrows(), expected, strict=True):
        assert sorted(tree.rows(number)) == sorted(node.rows)
        assert ours["depth"] == node.depth
        assert ours["value"] == pytest.approx(node.value)
        assert ours["error"] == pytest.approx(node.error, abs=1e-9)
        assert ours["gain"] == pytest.approx(node.gain, abs=1e-9, nan_ok=True)
        assert ours["threshold"] == pytest.approx(
            node.split.threshold if node.split else math.nan, nan_ok=True
        )
        assert ours["feature"] == node.split.feature if node.split else ours["stop"] == node.stop


@pytest.mark.parametrize("method", ALL)
def test_every_node_matches_brute_force(method):
    stops = set()
    for seed in range(sized(120, 12)):
        frame, settings = mixed_table(seed, method), random_settings(seed, method)
        tree = grow(frame, "y", **settings)
        assert_matches(tree, Naive(frame, **settings).grow())
        reached = tree.apply(frame)
        assert all((reached[tree.rows(leaf)] == leaf).all() for leaf in tree.leaves)
        stops |= set(tree.nodes()["stop"])
    assert stops >= sized({"pure", "max_depth", "min_leaf", "no_cut", "min_gain", "max_leaves"}, {"pure"})


@pytest.mark.parametrize("method", ALL)
def test_larger_tables_match_brute_force(method):
    for seed in range(sized(4, 1)):
        frame = mixed_table(seed, method, rows=sized(200, 70), gaps=seed != 1)
        settings = {"method": method, "min_leaf": 1 + seed, "max_depth": 3}
        assert_matches(grow(frame, "y", **settings), Naive(frame, **settings).grow())


def test_a_model_tree_predicts_each_leafs_own_least_squares_fit():
    frame, fresh = numeric_table(0, 200), numeric_table(1, 50)
    tree = grow(frame, "y", method="linear", min_leaf=20)
    reached, expected = tree.apply(fresh), np.empty(len(fresh))
    for leaf in tree.leaves:
        own = frame.iloc[tree.rows(leaf)]
        beta = np.linalg.lstsq(own.assign(y=1.0), own["y"])[0]
        expected[reached == leaf] = fresh[reached == leaf].assign(y=1.0) @ beta
    assert tree.n_leaves > 4
    np.testing.assert_allclose(tree.predict(fresh), expected)


@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "gini", "entropy"])
@pytest.mark.parametrize("rule", [{"max_depth": 3}, {"max_leaves": 9}, {"min_gain": 3.0}])
def test_predictions_match_scikit_learn(method, rule):
    """Ties are settled differently, so the leaves are kept large and absolute error has one feature."""
    classes, rows = 3 * (method in ("gini", "entropy")), sized(2000, 300)
    if classes and "min_gain" in rule:  # scikit-learn weighs the gain by the node's rows
        rule = {"max_depth": 2}
    frame = numeric_table(3, rows, classes)
    if method == "absolute_error":
        frame = frame[["x0", "y"]]
    theirs = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        criterion=method,
        min_samples_leaf=15,
        max_depth=rule.get("max_depth"),
        max_leaf_nodes=rule.get("max_leaves"),
        min_impurity_decrease=rule.get("min_gain", 0) / rows,
        random_state=0,
    ).fit(frame.drop(columns="y"), frame["y"])
    ours = grow(frame, "y", method=method, min_leaf=15, cut="midpoint", **rule)
    fresh = numeric_table(4, 300)[frame.columns[:-1]]
    assert ours.n_leaves == theirs.get_n_leaves() > 2
    np.testing.assert_allclose(ours.predict(fresh), theirs.predict(fresh))
    np.testing.assert_allclose(ours.importance, theirs.feature_importances_, atol=1e-9)
    if classes:
        np.testing.assert_allclose(ours.predict_proba(fresh), theirs.predict_proba(fresh))


def test_a_full_least_squares_tree_with_gaps_matches_scikit_learn():
    frame = numeric_table(5, sized(3000, 200))
    x = frame.drop(columns="y").mask(np.random.default_rng(0).random((len(frame), 4)) < 0.1)
    theirs = DecisionTreeRegressor(min_samples_leaf=5, random_state=0).fit(x, frame["y"])
    ours = grow(x.assign(y=frame["y"]), "y", min_leaf=5)
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x))


@pytest.mark.needs_jit
@pytest.mark.parametrize("method", ["squared_error", "gini"])
def test_nodes_too_large_for_the_cache_match_scikit_learn(method):
    frame = numeric_table(6, 300_000, classes=3 * (method == "gini"))
    kind = DecisionTreeClassifier if method == "gini" else DecisionTreeRegressor
    theirs = kind(max_depth=4, random_state=0).fit(frame.drop(columns="y"), frame["y"])
    ours = grow(frame, "y", method=method, max_depth=4)
    np.testing.assert_allclose(ours.predict(frame), theirs.predict(frame.drop(columns="y")))


@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.5, 0.5), (0.2, 0.6, 0.2), (0.45, 0.1, 0.45)])
def test_medians_of_a_few_values_match_brute_force(shares):
    for seed in range(sized(10, 1)):
        frame = mixed_table(seed, "absolute_error", rows=sized(50, 20))
        frame["y"] = np.random.default_rng(seed).choice(len(shares), len(frame), p=shares) ** 2
        assert_matches(
            grow(frame, "y", method="absolute_error"), Naive(frame, method="absolute_error").grow()
        )
