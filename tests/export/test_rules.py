import re

import numpy as np
import pandas as pd
import pytest
from export.awkward import CASES, TEXTS, case, deep

from explorer.engine import grow
from explorer.engine.conditions import rule_for
from explorer.export import rules_table, to_rules
from explorer.export.wording import rule_text


@pytest.mark.parametrize(("method", "seed"), CASES[::3])
def test_coverage_and_error_are_those_of_the_training_rows(method, seed):
    tree, frame, _ = case(method, seed)
    y, predicted = frame.iloc[:, -1].to_numpy(), tree.predict(frame)
    loss = (
        y != predicted if tree.method.classifies else abs(y - predicted) ** (2 - (method == "absolute_error"))
    )
    by_leaf, table = pd.Series(loss).groupby(tree.apply(frame)), rules_table(tree).set_index("leaf")
    assert table["rows"].to_dict() == by_leaf.size().to_dict()
    np.testing.assert_allclose(table["coverage"], by_leaf.size() / len(frame))
    np.testing.assert_allclose(table["error"], by_leaf.mean(), atol=1e-7)
    assert to_rules(tree).count("\nTHEN ") == tree.n_leaves


@pytest.mark.parametrize(("method", "seed"), CASES[::3])
def test_each_rule_reads_as_the_path_to_its_leaf(method, seed):
    tree = case(method, seed)[0]
    assert rules_table(tree)["rule"].tolist() == [rule_text(rule_for(tree, leaf)) for leaf in tree.leaves]


def test_bounds_are_merged():
    y = [0] * 2 + [100] * 3 + [110] * 4 + [111] * 3
    tree = grow(pd.DataFrame({"x": range(1, 13), "y": y}), "y")
    assert rules_table(tree)["rule"].tolist() == ["x ≤ 2", "2 < x ≤ 5", "5 < x ≤ 9", "x > 9"]


@pytest.mark.parametrize("cut", ["observed", "midpoint"])
@pytest.mark.parametrize("x", [np.arange(1, 5) / 1000, np.arange(10001, 10005), 1 + np.arange(4) / 3e9])
def test_a_printed_threshold_parts_the_same_rows(x, cut):
    text = to_rules(grow(pd.DataFrame({"x": x, "y": [0, 0, 1, 1]}), "y", cut=cut))
    assert x[1] <= float(re.search(r"IF x ≤ (\S+)", text)[1]) < x[2]


def test_bin_edges_part_the_same_rows():
    x = 1e9 + np.arange(20) / 7
    rule = rules_table(grow(pd.DataFrame({"x": x, "y": np.arange(20) > 3}), "y", method="id3"))["rule"][0]
    assert x[3] <= float(rule.removeprefix("x ≤ ")) < x[4]


def test_rules_say_where_missing_and_unseen_values_go():
    gappy = grow(pd.DataFrame({"x": [1, 2, 3, None], "y": [0, 0, 1, 1]}), "y")
    assert rules_table(gappy)["rule"].tolist() == ["x ≤ 2", "x > 2 or missing"]
    tree = grow(pd.DataFrame({"colour": ["red", "red", "blue"], "y": [0, 0, 1]}), "y")
    assert rules_table(tree)[["rule", "also"]].to_numpy().tolist() == [
        ["colour is blue", ""],
        ["colour is red", "a missing colour; an unseen colour"],
    ]
    assert "Also passes: a missing colour; an unseen colour." in to_rules(tree)


def test_an_equation_says_what_stands_in_for_a_gap():
    text = to_rules(grow(pd.DataFrame({"x": [1, 2, 3, 4], "y": [3, 5, 7, 9]}), "y", method="linear"))
    assert "IF every row\nTHEN y = 1 + 2·x" in text
    assert "the mean: x = 2.5" in text


def test_names_and_values_appear_as_typed():
    text = to_rules(grow(pd.DataFrame({"R&D": TEXTS, "<b>": TEXTS}), "<b>", method="id3"))
    assert all(f"IF R&D is {typed}\nTHEN <b> = {typed}\n" in text for typed in TEXTS)


def test_a_deep_tree_has_short_rules():
    assert rules_table(deep()[0])["rule"].str.len().max() == len("1197 < x ≤ 1198")
