import numpy as np
import pandas as pd
import pytest
from export.awkward import case, executed

from explorer import InputError
from explorer.engine import grow, grow_forest, prune
from explorer.engine.edits import Edit, apply_edits
from explorer.engine.scoring import hold_out
from explorer.export import to_json, to_recipe, to_sklearn
from explorer.tables import load_dataset, read_table


@pytest.mark.parametrize("pruning", [None, ("alpha", np.float64(0.9)), ("confidence", 0.1), ("holdout", 0.3)])
@pytest.mark.parametrize("share", [0, 0.25])
def test_the_recipe_grows_the_same_tree(pruning, share, tmp_path):
    path = tmp_path / "O'Neil 年龄.parquet"
    case("gini", 0)[1].to_parquet(path)
    frame = read_table(path)
    rows = hold_out(frame.drop(columns=frame.columns[1]), share, 5)[0]
    rule = dict([pruning] if pruning else [])
    if "holdout" in rule:
        rows, rule["holdout"] = hold_out(rows, 0.3, 6)
    edits = [Edit((), frame.columns[2], np.float64(1_700_000_020)), Edit((np.int32(0), 0))]
    tree, problems = apply_edits(
        grow(rows, frame.columns[-1], min_leaf=2, max_depth=6, cut="midpoint"), edits
    )
    assert not problems
    tree = prune(tree, **rule) if rule else tree
    how = {
        "leave_out": frame.columns[1:2],
        "test_share": share,
        "seed": 5,
        "edits": edits,
        "pruning": pruning,
    }
    assert to_json(executed(to_recipe(tree, f"read_table({str(path)!r})", **how))["tree"]) == to_json(tree)


def test_the_recipe_grows_the_same_forest():
    frame = load_dataset("cars")
    forest = grow_forest(hold_out(frame, 0.2, 1)[0], frame.columns[-1], trees=3, seed=9, max_leaves=12)
    source = to_recipe(forest, "load_dataset('cars')", test_share=0.2, seed=1)
    assert to_json(executed(source)["forest"]) == to_json(forest)


def test_an_unknown_pruning_rule_is_refused():
    with pytest.raises(InputError, match="pruning must"):
        to_recipe(case("gini", 0)[0], "frame", pruning=("depth", 2))


def numbers(method, gaps=False):
    random = np.random.default_rng(3)
    x = pd.DataFrame(random.random((600, 3), np.float32).astype(float), columns=list("abc"))
    y = x["a"] + x["b"] ** 2 + random.normal(0, 0.1, 600)
    return x.mask(gaps & (random.random(x.shape) < 0.1)), y.round() if method in ("gini", "entropy") else y


@pytest.mark.parametrize(
    ("method", "settings", "alpha"),
    [
        ("squared_error", {"min_gain": 0.3, "min_leaf": 5}, None),
        ("squared_error", {"max_leaves": 9}, None),
        ("squared_error", {"max_depth": 0}, None),
        ("squared_error", {"min_leaf": 8}, 0.5),
        ("absolute_error", {"min_gain": 5, "min_leaf": 20}, None),
        ("gini", {"max_depth": 3, "min_leaf": 20}, None),
        ("entropy", {"min_leaf": 20}, 8.0),
    ],
)
@pytest.mark.parametrize("gaps", [False, True])
def test_scikit_learn_grows_the_same_tree(method, settings, alpha, gaps):
    x, y = numbers(method, gaps)
    tree = grow(x.assign(y=y), "y", method=method, **settings)
    tree = prune(tree, alpha=alpha) if alpha else tree
    peer = executed(to_sklearn(tree, pruning=alpha and ("alpha", alpha)))["model"].fit(x, y)
    assert peer.get_n_leaves() == tree.n_leaves
    np.testing.assert_allclose(peer.predict(x), tree.predict(x))


def test_scikit_learn_grows_a_like_forest():
    x, y = numbers("squared_error")
    forest = grow_forest(x.assign(y=y), "y", trees=20, max_features=2, max_depth=5)
    peer = executed(to_sklearn(forest))["model"].fit(x, y)
    assert (len(peer.estimators_), peer.max_features, peer.max_depth) == (20, 2, 5)
    assert np.corrcoef(peer.predict(x), forest.predict(x))[0, 1] > 0.99


def test_a_comment_says_why_there_is_no_equivalent():
    x, y = numbers("gini")
    frame = x.assign(y=y)
    tree = grow(frame, "y", method="gini")
    for model, reason in [
        (grow(frame, "y", method="linear", max_depth=1), "linear models"),
        (grow(frame, "y", method="c45"), "gain ratio"),
        (grow(frame, "y", method="gini", min_gain=0.1), "weighted"),
        (case("gini", 0)[0], "categories"),
        (apply_edits(tree, [Edit((0,))])[0], "by hand"),
        (prune(tree, confidence=0.05), "pruned"),
    ]:
        assert reason in to_sklearn(model)
        assert "model" not in executed(to_sklearn(model))
