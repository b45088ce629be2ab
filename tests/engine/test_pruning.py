"""The three prunings against naive recursive ones, and the path against scikit-learn."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from engine.naive import CLASSIFIERS
from engine.samples import ALL, mean_loss, mixed_table, numeric_table, sized
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from explorer import InputError
from explorer.engine import grow, prune, pruning_path
from explorer.engine.pruning import link_strengths, review_order
from explorer.tables import load_dataset


def cheapest(tree, cost, margin=1e-9, node=0):
    """The least cost of a subtree and its leaves. A leaf wins within the margin."""
    below = [cheapest(tree, cost, margin, child) for child in tree.children(node)]
    if not below or cost[node] <= sum(total for total, _ in below) + margin:
        return cost[node], [node]
    return sum(total for total, _ in below), [leaf for _, leaves in below for leaf in leaves]


def assert_leaves(pruned, tree, leaves):
    assert [sorted(pruned.rows(leaf)) for leaf in pruned.leaves] == [sorted(tree.rows(n)) for n in leaves]
    assert (pruned.nodes()["stop"] == "pruned").sum() == sum(bool(tree.children(n)) for n in leaves)


@pytest.mark.parametrize("method", ALL)
def test_cost_complexity_at_and_between_the_paths_steps(method):
    for seed in range(sized(12, 2)):
        tree = grow(mixed_table(seed, method), "y", method=method)
        path, error = pruning_path(tree), tree.records["error"]
        assert path["alpha"][0] == 0
        assert (np.diff(path["alpha"]) > 0).all()
        assert (np.diff(path["leaves"]) < 0).all()
        for step, following in zip(path.itertuples(), [*path["alpha"][1:], 1e6], strict=True):
            for alpha in (step.alpha, step.alpha * 0.01 + following * 0.99):
                leaves = cheapest(tree, error + alpha, 1e-12)[1]
                assert_leaves(prune(tree, alpha=alpha), tree, leaves)
                assert (step.leaves, step.error) == (len(leaves), pytest.approx(error[leaves].sum()))


@pytest.mark.parametrize("method", ["squared_error", "gini", "entropy"])
def test_the_path_equals_scikit_learns(method):
    frame = numeric_table(1, sized(1500, 200), classes=3 * (method in CLASSIFIERS))
    kind = DecisionTreeClassifier if method in CLASSIFIERS else DecisionTreeRegressor
    model = kind(criterion=method, min_samples_leaf=20, max_depth=4, random_state=0)
    theirs = model.cost_complexity_pruning_path(frame.drop(columns="y"), frame["y"])
    path = pruning_path(grow(frame, "y", method=method, min_leaf=20, max_depth=4))
    np.testing.assert_allclose(path["alpha"] / len(frame), theirs.ccp_alphas)
    np.testing.assert_allclose(path["error"] / len(frame), theirs.impurities)


def test_tied_links_go_in_one_step():
    tree = grow(pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 1, 10, 11]}), "y")
    assert pruning_path(tree).to_numpy().tolist() == [[0, 4, 0], [0.5, 2, 1], [100, 1, 101]]
    assert link_strengths(tree)[review_order(tree)].tolist() == pytest.approx([0.5, 0.5, 101 / 3])


@pytest.mark.parametrize("method", ALL)
def test_reduced_error_pruning(method):
    for seed in range(sized(6, 1)):
        frame = mixed_table(seed, method, rows=sized(120, 60))
        train, held = frame.iloc[::2], frame.iloc[1::2]
        tree = grow(train, "y", method=method, min_leaf=2)
        paths, x, cost = [tree.path(leaf) for leaf in tree.apply(held)], tree.schema.encode(held), []
        for node in range(tree.n_nodes):
            here = np.array([node in path for path in paths])
            predicted = tree.schema.decode(tree.estimate(x, np.full(len(held), node)))[here]
            cost.append(mean_loss(method, predicted, held["y"][here]) * here.sum() if here.any() else 0)
        assert_leaves(prune(tree, holdout=held), tree, cheapest(tree, cost)[1])


def upper_limit(rows, wrong, confidence):
    """The error rate at which so few errors have this probability, by bisection."""
    low, high = min(1, (wrong + 0.5) / rows) if wrong else 0, 1
    for _ in range(40):
        p = (low + high) / 2
        normal = NormalDist(rows * p, math.sqrt(rows * p * (1 - p)) or 1e-9)
        chance = normal.cdf(wrong + 0.5) if wrong else (1 - p) ** rows
        low, high = (p, high) if chance > confidence else (low, p)
    return high


@pytest.mark.parametrize("method", CLASSIFIERS)
@pytest.mark.parametrize("confidence", [0.05, 0.25, 0.5])
def test_error_based_pruning(method, confidence):
    for seed in range(sized(5, 1)):
        frame = mixed_table(seed, method, rows=80)
        tree = grow(frame, "y", method=method)
        labels = [frame["y"].iloc[tree.rows(node)] for node in range(tree.n_nodes)]
        cost = [len(y) * upper_limit(len(y), len(y) - y.value_counts().max(), confidence) for y in labels]
        assert_leaves(prune(tree, confidence=confidence), tree, cheapest(tree, cost, 0.1)[1])


def test_lenses_prunes_to_four_leaves():
    tree = grow(load_dataset("lenses"), "lenses", method="c45", min_leaf=2)
    assert [prune(tree, confidence=confidence).n_leaves for confidence in (0.25, 1e-300)] == [4, 1]


@pytest.mark.parametrize(
    "rule",
    [
        {},
        {"alpha": 1, "confidence": 0.25},
        {"alpha": -1},
        {"alpha": "1"},
        {"alpha": 10**400},
        {"confidence": 0},
        {"confidence": 0.9},
        {"holdout": 0.3},
        {"holdout": load_dataset("lenses").iloc[:0]},
        {"holdout": load_dataset("iris")},
    ],
)
def test_bad_rules_are_refused(rule):
    with pytest.raises(InputError):
        prune(grow(load_dataset("lenses"), "lenses"), **rule)
