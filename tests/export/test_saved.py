import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from export.awkward import CASES, case, deep, executed

from explorer import InputError
from explorer.engine import Forest, grow, grow_forest, prune, pruning_path
from explorer.engine.edits import apply_edits, split_edit
from explorer.engine.nodes import Stop
from explorer.export import (
    check_sql,
    from_json,
    textbook_text,
    to_json,
    to_python,
    to_rules,
    to_sklearn,
    to_sql,
)
from explorer.export.saving import STATUS

MODELS = Path(__file__).parent / "models"
NAMES = ["regression", "linear", "id3", "c45", "forest"]
EXPORTS = [to_rules, to_sql, to_python, textbook_text, to_sklearn, to_json]
ROWS = pd.read_csv(MODELS / "rows.csv", parse_dates=["day"])


def saved(name):
    return (MODELS / f"v1-{name}.json").read_bytes()


@pytest.mark.parametrize(("method", "seed"), CASES[::2])
def test_an_opened_tree_behaves_as_the_original(method, seed):
    grown, _, rows = case(method, seed)
    opened, alpha = from_json(to_json(grown)), pruning_path(grown)["alpha"].median()
    assert opened.training is None
    assert (opened.schema, opened.settings) == (grown.schema, grown.settings)
    for tree, again in [(grown, opened), (prune(grown, alpha=alpha), prune(opened, alpha=alpha))]:
        pd.testing.assert_frame_equal(again.nodes(), tree.nodes(), check_exact=True)
        np.testing.assert_array_equal(again.predict(rows), tree.predict(rows))
        assert [export(again) for export in EXPORTS] == [export(tree) for export in EXPORTS]
        assert from_json(to_json(tree)).n_leaves == tree.n_leaves
        if tree.method.classifies:
            pd.testing.assert_frame_equal(again.predict_proba(rows), tree.predict_proba(rows))


@pytest.mark.parametrize(("method", "seed"), CASES[1::8])
def test_any_forced_split_can_be_saved(method, seed):
    tree, _, rows = case(method, seed)
    for scan in tree.search(0).scans:
        edited = apply_edits(tree, [split_edit(tree, 0, scan, 0)])[0]
        pd.testing.assert_frame_equal(from_json(to_json(edited)).nodes(), edited.nodes())
        np.testing.assert_array_equal(from_json(to_json(edited)).predict(rows), edited.predict(rows))


@pytest.mark.parametrize("method", ["squared_error", "linear", "gini"])
def test_an_opened_forest_behaves_as_the_original(method):
    _, frame, rows = case(method, 0)
    forest = grow_forest(frame, frame.columns[-1], method=method, trees=4, seed=3, min_leaf=5)
    opened = from_json(to_json(forest).encode("utf-8-sig"))
    np.testing.assert_array_equal(opened.predict(rows), forest.predict(rows))
    assert (opened.oob_error, opened.seed, opened.max_features) == (forest.oob_error, 3, forest.max_features)
    assert np.isnan(from_json(to_json(opened.first(2))).oob_error)


def test_a_deep_tree_and_a_lone_root():
    tree, frame = deep()
    assert from_json(to_json(tree)).predict(frame).tolist() == frame["y"].tolist()
    assert from_json(to_json(grow(frame, "y", max_depth=0))).predict(frame.head(1)).tolist() == [0.5]


def test_a_one_row_leaf_does_not_give_its_row_away():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "wage": [1234.5, 1, 1, 1], "y": [9, 1, 5, 2]})
    assert "1234.5" not in to_json(grow(frame, "y", method="linear"))


def test_every_reason_to_stop_has_a_name():
    assert set(STATUS.values()) == set(Stop)


@pytest.mark.parametrize("name", NAMES)
def test_version_1_files_still_open(name):
    assert from_json(saved(name)).predict(ROWS).tolist() == pytest.approx(ROWS[name].tolist())


@pytest.mark.parametrize("text", ["", "[]", "{}", "[" * 100_000, b"\xff\xfe\x00", pickle.dumps({}), None])
def test_other_files_are_refused(text):
    with pytest.raises(InputError, match=r"Open a \.json file"):
        from_json(text)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 2, "newer.*Upgrade"),
        (["trees", 0, "nodes", "children", -1], 2, "do not form a tree"),
        (["trees", 0, "nodes", "children", 0], 0, "do not form a tree"),
        (["trees", 0, "nodes", "rows", -1], 999, "not the sum"),
        (["trees", 0, "nodes", "value", 0], float("nan"), "out of range"),
        (["trees", 0, "splits", "feature", 0], 4, "'feature' holds a value out of range"),
        (["trees", 0, "splits", "missing", 0], 2, "'missing' holds a value out of range"),
        (["trees", 0, "groups", "other", 0], -1, "'other' holds a value out of range"),
        (["trees", 0, "groups", "codes", 0, 0, 0], 99, "category is unknown"),
        (["settings", "method"], "magic", "damaged: method must be"),
    ],
)
def test_damage_is_named(path, value, cause):
    document = json.loads(saved("regression"))
    holder(document, path)[path[-1]] = value
    with pytest.raises(InputError, match=cause):
        from_json(json.dumps(document))


def holder(document, path):
    for step in path[:-1]:
        document = document[step]
    return document


def paths(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from paths(value[key], (*path, key))


ODD = [None, True, -1, 0, 1, 2, 3, 0.5, 2**31, 10**30, 10**400, 1.7e308, -1.7e308, 5e-324, float("inf")]
ODD += ["", "a", "date", "category", "linear", "id3", "split", "\ud800", [], [[]], [0], {}]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # huge slopes overflow
@pytest.mark.parametrize("name", NAMES)
def test_a_mutated_file_is_refused_or_works(name):
    chance, original, opened = random.Random(name), json.loads(saved(name)), 0
    places = list(paths(original))
    for _ in range(500):
        document, path = copy.deepcopy(original), chance.choice(places)
        if chance.random() < 0.1:
            del holder(document, path)[path[-1]]
        else:
            holder(document, path)[path[-1]] = chance.choice(ODD)
        try:
            model = from_json(json.dumps(document))
        except InputError:
            continue
        opened += 1
        assert_usable(model)
    assert 0 < opened < 300


def assert_usable(model):
    values = {"number": [0.5, 9], "date": pd.to_datetime(["2024-01-09", "1900-01-01"])}
    features = model.schema.features
    rows = pd.DataFrame(
        {f.name: [*values.get(f.kind, [*f.labels, "new", "new"][:2]), None] for f in features}
    )
    assert len(model.predict(rows)) == 3
    for tree in model.trees if isinstance(model, Forest) else [model]:
        assert all(export(prune(tree, alpha=0.1)) for export in EXPORTS if export is not to_sql)
        found = list(map(executed(to_python(tree))["predict"], rows.to_dict("records")))
        assert found == pytest.approx(tree.predict(rows).tolist(), nan_ok=True)
        if all(feature.name for feature in features):
            assert check_sql(tree, rows).rows == 3
