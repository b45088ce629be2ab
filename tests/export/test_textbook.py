import ast
import json

import numpy as np
import pandas as pd
import pytest
from export.awkward import CASES, case, deep

from explorer.engine import grow
from explorer.export import textbook_text, to_textbook
from explorer.tables import read_table


def assert_matches(found, expected, name):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), name
        assert found.get("spVal") == expected.get("spVal"), name
        for key in expected:
            assert_matches(found[key], expected[key], name)
    elif isinstance(expected, str):
        assert found == expected, name
    else:
        assert found == pytest.approx(expected, rel=0, abs=1e-7 if isinstance(expected, list) else 1e-9), name


def test_every_textbook_tree_and_correlation(textbook):
    correlations = []
    for known in json.loads((textbook / "trees.json").read_text(encoding="utf-8")):
        frame = read_table(textbook / known["file"], **({"header": 0} if "columns" in known else {}))
        frame = frame.set_axis(known.get("columns", frame.columns), axis=1)
        tree = grow(frame.drop(columns=known.get("leave_out", [])), frame.columns[-1], **known["settings"])
        assert_matches(to_textbook(tree), known["tree"], known["name"])
        if "test_file" in known:
            test = read_table(textbook / known["test_file"])
            correlations.append(np.corrcoef(tree.predict(test), test["y"])[0, 1])
            assert correlations[-1] == pytest.approx(known["test_correlation"], abs=1e-9)
    train = read_table(textbook / "harrington/bikeSpeedVsIq_train.txt")
    correlations.append(
        np.corrcoef(grow(train, "y", method="linear", max_depth=0).predict(test), test["y"])[0, 1]
    )
    assert np.round(correlations, 5).tolist() == [0.96409, 0.97604, 0.94347]


def leaves_in(value):
    if not isinstance(value, dict):
        return 1
    below = [value["left"], value["right"]] if "spInd" in value else next(iter(value.values())).values()
    return sum(map(leaves_in, below))


@pytest.mark.parametrize(("method", "seed"), CASES[::3])
def test_the_text_is_the_dict_and_no_branch_is_lost(method, seed):
    tree = case(method, seed)[0]
    assert ast.literal_eval(textbook_text(tree)) == to_textbook(tree)
    assert leaves_in(to_textbook(tree)) == tree.n_leaves


@pytest.mark.parametrize(("method", "key"), [("squared_error", "'spVal'"), ("gini", "'<=")])
def test_a_deep_tree(method, key):
    text = textbook_text(deep(method)[0])
    assert text.count(key) == 1199
    assert text.count("{") == text.count("}")


def test_categories_and_gaps():
    frame = pd.DataFrame({"c": ["a", "b", "missing", None, "a"], "y": [0, 0, 1, 1, 0]})
    assert to_textbook(grow(frame, "y", method="gini")) == {"c": {"a, b": 0, "missing or missing": 1}}
    assert to_textbook(grow(frame, "y", method="id3")) == {
        "c": {"a": 0, "b": 0, "missing": 1, "(missing)": 1}
    }
    sides = {"spVal": ["missing"], "rightVal": ["a", "b"], "other": "right", "missing": "left"}
    assert to_textbook(grow(frame, "y")) == {"spInd": 0, **sides, "left": 1, "right": 0}
    only_gaps = grow(pd.DataFrame({"x": [1, None], "y": [0, 1]}), "y")
    assert to_textbook(only_gaps) == {"spInd": 0, "spVal": None, "missing": "left", "left": 1, "right": 0}
