"""A sweep equals refitting fold by fold."""

import numpy as np
import pandas as pd
import pytest
from engine.naive import CLASSIFIERS
from engine.samples import ALL, mean_loss, mixed_table, numeric_table, sized

from explorer import InputError
from explorer.engine import grow, prune, sweep
from explorer.engine.ledgers import fold_numbers, over_folds, summarise
from explorer.engine.methods import Settings
from explorer.engine.sweeping import best_and_simplest

RESULTS = ["leaves", "train_error", "cv_error", "cv_se"]


def refit(frame, folds, method, min_gain=0, alpha=None, **settings):
    def fit(rows):
        share = len(rows) / len(frame)
        gain = min_gain * (1 if method in CLASSIFIERS else share)
        tree = grow(rows, "y", method=method, min_gain=gain, **settings)
        return tree if alpha is None else prune(tree, alpha=alpha * share)

    def error(tree, rows):
        return mean_loss(method, tree.predict(rows), rows["y"])

    tree, numbers = fit(frame), np.unique(folds)
    errors = [error(fit(frame[folds != fold]), frame[folds == fold]) for fold in numbers]
    mean = np.average(errors, weights=[(folds == fold).sum() for fold in numbers])
    return [tree.n_leaves, error(tree, frame), mean, np.std(errors, ddof=1) / np.sqrt(len(errors))]


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("max_leaves", [None, 5])
def test_a_sweep_equals_refitting(method, max_leaves):
    frame = mixed_table(1 + bool(max_leaves), method, rows=sized(100, 25))
    folds, fixed = np.arange(len(frame)) % sized(3, 2), {"max_leaves": max_leaves, "cut": "midpoint"}
    grid = {"min_gain": [0.08, sized(0, 0.5)], "min_leaf": [2, 7], "max_depth": sized([None, 2], [3])}
    results = sweep(frame, "y", method=method, folds=folds, **grid, **fixed)
    assert len(results) == len(results.drop_duplicates(list(grid))) == sized(8, 4)
    for row in results.to_dict("records"):
        expected = refit(frame, folds, method, **{name: row[name] for name in grid}, **fixed)
        assert [row[name] for name in RESULTS] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", sized(ALL, ["squared_error", "c45"]))
@pytest.mark.parametrize("held", [{}, {"min_gain": 0.05, "max_depth": 3, "max_leaves": 7}])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("min_gain", [0.0, 0.1, 3.0]),
        ("max_depth", [0, 2, None]),
        ("max_leaves", [1, 6, None]),
        ("alpha", [0.0, 0.9, 4.0]),
    ],
)
def test_a_ledger_equals_refitting_along_each_axis(method, held, name, values):
    frame = mixed_table(5, method, rows=sized(90, 25))
    folds, settings = np.arange(len(frame)) % 2, Settings(method, min_leaf=2, **held)
    grown = [settings if name == "alpha" else Settings(method, min_leaf=2)]
    [outcomes] = over_folds(frame, "y", grown, folds, 0, lambda ledger: ledger.along(settings, name, values))
    expected = [refit(frame, folds, **vars(settings) | {name: value}) for value in values]
    np.testing.assert_allclose(summarise(outcomes)[RESULTS], expected, atol=1e-9)


def test_counted_folds_are_even_seeded_and_skip_rows_with_no_target():
    frame = numeric_table(0, 43)
    frame.loc[:2, "y"] = np.nan
    folds = fold_numbers(frame["y"].notna().to_numpy(), 4, 7)
    assert np.bincount(folds).tolist() == [10] * 4
    found = sweep(frame, "y", folds=4, seed=7)[RESULTS].iloc[0].tolist()
    assert found == pytest.approx(refit(frame.dropna(), folds, "squared_error"), abs=1e-9)


@pytest.mark.parametrize("method", ["gini", "id3"])
def test_a_class_and_a_category_that_only_one_fold_has(method):
    frame = pd.DataFrame({"x": list("aaabbbz"), "gappy": [None] * 6 + ["u"], "y": list("pppqqqr")})
    found = sweep(frame, "y", method=method, folds=7)[RESULTS].iloc[0].tolist()
    assert found == pytest.approx(refit(frame, np.arange(7), method))


def test_the_simplest_setting_within_one_standard_error():
    results = pd.DataFrame({"leaves": [1, 3, 5, 9], "cv_error": [5, 2.4, 2, 2.1], "cv_se": [9, 0, 0.5, 0]})
    assert best_and_simplest(results) == (2, 1)


@pytest.mark.parametrize(
    "bad",
    [
        {"folds": 1},
        {"folds": 2.5},
        {"folds": [0, 1]},
        {"folds": [0] * 10},
        {"folds": [[0]] * 10},
        {"folds": np.array(3)},
        {"seed": -1},
        {"min_gain": []},
        {"min_gain": [1, None]},
        {"min_leaf": [0]},
        {"max_depth": "3"},
    ],
)
def test_bad_sweeps_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        sweep(numeric_table(0, 10), "y", **bad)
