"""`grow` on awkward numbers, odd frames and bad settings."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from engine.samples import ALL, assert_same, mixed_table, numeric_table, sized

from explorer import InputError, limits
from explorer.engine import grow, grow_forest, prune, pruning_path, sweep

CUTS = ["observed", "midpoint"]
STEP = [0, 0, 1, 1]


def table(x, y=STEP):
    return pd.DataFrame({"x": x, "y": y})


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "gini", "entropy"])
@pytest.mark.parametrize(
    "x",
    [
        range(20240103, 20240107),
        range(1700000001, 1700000005),
        [0.3, 0.3, 0.1 + 0.2, 0.1 + 0.2],
        [1e308, 1e308, 1.7e308, 1.7e308],
        [-1.7e308, -1.7e308, 1.7e308, 1.7e308],
        [0.0, -0.0, 5e-324, 5e-324],
        [1, 1, np.nan, np.nan],
        pd.date_range("2024-01-01", periods=4, tz="Asia/Shanghai"),
        [date(2024, 1, day) for day in (1, 2, 3, 4)],
        [Decimal(n) for n in "1234"],
        pd.array([1, 2, None, None], dtype="Int64"),
        pd.array([True, True, False, None], dtype="boolean"),
        pd.Categorical(["b", "b", "a", "a"], categories=["z", "b", "a"]),
        ["年", 1, 2.5, None],
    ],
)
def test_two_pure_leaves(x, method, cut):
    tree = grow(table(x), "y", method=method, cut=cut)
    assert tree.nodes()["stop"].tolist()[1:] == ["pure", "pure"]
    assert tree.predict(table(x)).tolist() == STEP


@pytest.mark.parametrize(("low", "high", "printed"), [(0.1, 0.2, 0.15), (0.1, 0.7, 0.4), (-0.7, -0.1, -0.4)])
def test_the_printed_midpoint_falls_on_the_left(low, high, printed):
    tree = grow(table([low, high], [0, 1]), "y", cut="midpoint")
    assert tree.predict(pd.DataFrame({"x": [printed, printed + 1e-9]})).tolist() == [0, 1]


@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "linear"])
@pytest.mark.parametrize(("x_scale", "y_scale", "offset"), [(1e-9, 1, 0), (1, 1e-9, 0), (1, 1, 1e9)])
def test_scale_and_offset_leave_the_tree_alone(method, x_scale, y_scale, offset):
    frame = numeric_table(0, 60, columns=2).round({"y": 0})
    moved = (frame * x_scale).assign(y=frame["y"] * y_scale + offset)
    a, b = (
        grow(f, "y", method=method).nodes()[["parent", "rows", "feature", "stop"]] for f in (frame, moved)
    )
    pd.testing.assert_frame_equal(a, b)


@pytest.mark.parametrize("method", ALL)
def test_equal_targets_make_one_leaf(method):
    tree = grow(table(range(10), [1234.56] * 10), "y", method=method)
    assert (tree.n_leaves, tree.depth, tree.nodes()["stop"][0]) == (1, 0, "pure")
    assert tree.predict(table([3], [0])).tolist() == [1234.56]


@pytest.mark.parametrize("method", ALL)
def test_the_first_of_two_identical_columns_wins(method):
    frame = mixed_table(2, method, rows=60)[["many", "y"]]
    tree = grow(frame.assign(copy=frame["many"]), "y", method=method)
    assert set(tree.nodes()["feature"].dropna()) == {"many"}
    assert tree.search(0).tied == [1]


@pytest.mark.parametrize("method", ["squared_error", "absolute_error", "gini", "entropy", "id3"])
def test_xor_splits_with_no_gain(method):
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
    assert grow(frame, "y", method=method).n_leaves == 4
    assert grow(frame, "y", method=method, min_gain=1e-6).n_leaves == 1


def test_a_gain_equal_to_min_gain_still_splits():
    frame = table(range(4), [0.1, 0.1, 0.4, 0.4])
    assert [grow(frame, "y", min_gain=gain).n_leaves for gain in (0.09, 0.090001)] == [2, 1]


def test_rows_with_no_target_are_left_out_and_counted():
    tree = grow(table(range(6), [0, 0, None, 1, 1, None]), "y")
    assert (tree.training.table.left_out, tree.nodes()["rows"][0]) == (2, 4)


@pytest.mark.parametrize("method", ["gini", "id3"])
def test_what_a_node_never_saw_follows_the_largest_child(method):
    tree = grow(table(list("abbbc"), list("pqqqp")), "y", method=method)
    assert tree.predict(pd.DataFrame({"x": ["new", None, "a"]})).tolist() == ["q", "q", "p"]


def test_a_gap_that_a_node_never_saw_follows_the_largest_child():
    gap = pd.DataFrame({"x": [np.nan]})
    assert [grow(table(range(3), y), "y").predict(gap)[0] for y in ([0, 1, 1], [0, 0, 1])] == [1, 0]


@pytest.mark.parametrize("categories", [26, sized(2000, 100)])
def test_many_categories_and_three_classes(categories):
    codes = np.arange(3 * categories) % categories
    frame = table([f"c{code}" for code in codes], codes % 3)
    tree = grow(frame, "y", method="gini")
    assert tree.n_leaves == 3
    assert (tree.predict(frame) == frame["y"]).all()


def test_a_very_deep_tree():
    rows = sized(1200, 100)
    frame = table(range(rows), np.arange(rows) % 2)
    tree = grow(frame, "y")
    assert tree.depth == rows - 1
    assert (tree.predict(frame) == frame["y"]).all()
    assert pruning_path(tree)["leaves"].iloc[-1] == 1


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize(
    "frame",
    [table([1], [1]), table([5] * 4), table([np.nan] * 4), table([None] * 4), table(range(4), [0, 0, 0, 1])],
)
def test_degenerate_tables_work_throughout(frame, method):
    tree = grow(frame, "y", method=method)
    assert tree.candidates(0)["chosen"].sum() == (tree.n_leaves > 1)
    assert len(tree.predict(frame)) == len(frame)
    assert len(tree.predict(frame.iloc[:0])) == 0
    assert prune(tree, alpha=99).n_leaves == pruning_path(tree)["leaves"].iloc[-1] == 1
    assert len(grow_forest(frame, "y", trees=2, method=method).predict(frame)) == len(frame)
    with pytest.raises(InputError, match="5 folds need"):
        sweep(frame, "y", method=method)


@pytest.mark.parametrize(
    "x", [{"a": [0, 1, 2, 3], "b": [0, 2, 4, 6]}, {"a": 1.7e9 + np.arange(4)}, {"a": [7] * 4, "b": range(4)}]
)
def test_model_trees_fit_collinear_constant_and_distant_features(x):
    frame = pd.DataFrame(x).assign(y=[3, 5, 7, 9])
    tree = grow(frame, "y", method="linear")
    assert tree.n_leaves == 1
    np.testing.assert_allclose(tree.predict(frame), frame["y"])


def test_gain_ratio_skips_a_constant_feature():
    tree = grow(
        pd.DataFrame({"same": ["a"] * 4, "one": 1.0, "x": list("aabb"), "y": STEP}), "y", method="c45"
    )
    assert tree.candidates(0)[["feature", "gain"]].to_numpy().tolist() == [["x", 1.0]]


def test_id3_puts_many_numbers_in_quantile_bins():
    tree = grow(table(range(100), np.arange(100) // 20), "y", method="id3")
    assert tree.schema.features[0].edges == (19, 39, 59, 79)
    assert tree.predict(pd.DataFrame({"x": [-5, 19, 19.5, 500]})).tolist() == [0, 0, 1, 4]


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [3, 10], [0.5, 2.5], [1, "a"]])
def test_classes_come_back_as_the_tables_own_labels(labels):
    y = [labels[code] for code in STEP]
    predicted = grow(table(range(4), y), "y", method="gini").predict(table(range(4))).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in y]


def test_columns_match_by_name_whatever_their_labels_and_the_index():
    frame = numeric_table(0, 30).set_axis([0, 1, ("a", "b"), "年龄", 9], axis=1).set_axis([7] * 30)
    tree = grow(frame, 9)
    np.testing.assert_allclose(tree.predict(frame.iloc[:, ::-1].assign(extra="x")), frame[9])


@pytest.mark.parametrize("layout", ["block", "columns", "mixed"])
def test_editing_the_frame_leaves_the_tree_intact(layout):
    source = numeric_table(0, 40)
    frame = {
        "block": pd.DataFrame(source.to_numpy(), columns=source.columns),
        "columns": pd.concat([source[name].copy() for name in source], axis=1),
        "mixed": source.astype({"x0": "float32"}),
    }[layout]
    tree, expected = grow(frame, "y"), grow(source, "y")
    frame.loc[3, "x1"] = 9.0
    frame.iloc[:, :] = 0.0
    assert_same(tree, expected)
    pd.testing.assert_frame_equal(tree.candidates(0), expected.candidates(0))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (table([1, 2, 3, np.inf]), "'x' holds infinity"),
        (table([1.0, 2, 3, 4], [0, 0, 1, -np.inf]), "'y' holds infinity"),
        (table(range(4), [0, 0, 1e200, 1]), "Rescale"),
        (table(range(4), [np.nan] * 4), "No row"),
        (table([], []), "No row"),
        (table(range(4))[["y"]], "no column but"),
        (table(range(4))[["x"]], "no column named 'y'"),
        (table(range(4))[["x", "x", "y"]], "More than one"),
        (table(range(4))[["x", "y", "y"]], "More than one"),
        (table([[1], [2], [3], [4]]), "lists"),
        (table([10**400, 1, 2, 3]), "must hold numbers"),
        (table(range(limits.CLASSES + 1), [f"c{n}" for n in range(limits.CLASSES + 1)]), "Too many classes"),
        (np.zeros((4, 2)), "DataFrame"),
        (None, "DataFrame"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(frame, cause):
    for work in (grow, grow_forest, lambda frame, target: sweep(frame, target, folds=2)):
        with pytest.raises(InputError, match=cause):
            work(frame, "y")


@pytest.mark.parametrize("name", ["method", "min_gain", "min_leaf", "max_depth", "max_leaves", "cut"])
@pytest.mark.parametrize(
    "value", [-1, np.nan, np.inf, "3", True, [1], pytest.param(-(10**400), id="huge"), np.zeros(2)]
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        grow(table(range(4)), "y", **{name: value})


def test_huge_settings_are_no_limit():
    huge = 10**30
    assert grow(table(range(4)), "y", max_depth=huge, max_leaves=huge).n_leaves == 2
    assert grow(table(range(4)), "y", min_leaf=huge, min_gain=huge).n_leaves == 1
    assert sweep(table(range(4)), "y", max_depth=[huge], max_leaves=huge, folds=2)["leaves"][0] == 2


def test_a_text_target_needs_a_method_for_classes():
    with pytest.raises(InputError, match="not numeric"):
        grow(table(range(4), list("aabb")), "y", method="linear")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ({"z": [1]}, "no column named 'x'"),
        ({"x": ["abc"]}, "must hold numbers"),
        ({"x": [np.inf]}, "infinity"),
    ],
)
def test_bad_rows_to_predict_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        grow(table(range(4)), "y").predict(pd.DataFrame(rows))
