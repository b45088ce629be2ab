"""The replayed search: against brute force, the stored splits and the textbooks' scores."""

import numpy as np
import pandas as pd
import pytest
from engine.naive import CLASSIFIERS, Naive, Node
from engine.samples import ALL, mixed_table, random_settings, sized

from explorer import InputError
from explorer.engine import grow, grow_forest
from explorer.engine.conditions import branches, candidate_branches
from explorer.engine.sides import sides, whole
from explorer.tables import load_dataset


def assert_chosen_is_stored(tree):
    for node, stored in tree.nodes().iterrows():
        candidates = tree.candidates(node)
        chosen = candidates[candidates["chosen"]]
        assert len(chosen) == bool(tree.children(node))
        for _, row in chosen.iterrows():
            assert row["allowed"]
            assert row["feature"] == stored["feature"]
            assert row["gain"] == pytest.approx(stored["gain"], abs=1e-9)
            np.testing.assert_equal(row["threshold"], stored["threshold"])
            search = tree.search(node)
            j, k = search.winner
            for number, child in enumerate(tree.children(node)):
                assert (search.scans[j].children(k, search.table.x[j][tree.rows(child)]) == number).all()
            tried, made = candidate_branches(search.scans[j], k), branches(tree, node)
            assert [(c.codes, c.up_to) for c in tried] == [(c.codes, c.up_to) for c in made]


@pytest.mark.parametrize("method", ALL)
def test_the_chosen_candidate_is_the_stored_split(method):
    for seed in range(sized(20, 3)):
        assert_chosen_is_stored(grow(mixed_table(seed, method), "y", **random_settings(seed, method)))


@pytest.mark.parametrize("method", ALL)
def test_the_chosen_candidate_is_the_stored_split_in_a_forest(method):
    for seed in range(sized(4, 1)):
        frame, leaves = mixed_table(seed, method, rows=60), sized([None, 6][seed // 2], 4)
        forest = grow_forest(frame, "y", trees=2, max_features=1 + seed % 2, method=method, max_leaves=leaves)
        for tree in forest.trees:
            assert_chosen_is_stored(tree)


@pytest.mark.parametrize("method", ALL)
def test_every_candidate_and_its_sides_match_brute_force(method):
    for seed in range(sized(16, 2)):
        frame = mixed_table(seed, method)
        tree, naive = grow(frame, "y", method=method, min_leaf=3), Naive(frame, method, min_leaf=3)
        for number in {0, tree.n_nodes - 1}:
            rows, search, table = tree.rows(number).tolist(), tree.search(number), tree.candidates(number)
            node = Node(rows, 0, *naive.leaf(rows))
            unit = len(rows) if method in CLASSIFIERS else 1
            assert whole(search, 0).error.item() == pytest.approx(node.error, abs=1e-8)
            for j, name in enumerate(naive.x):
                expected = {frozenset(c.parts[0]): c for c in naive.candidates(node, name)}
                ours, scan = table[table["feature"] == name], search.scans[j]
                assert len(ours) == len(expected)
                both = sides(search, j, np.arange(len(ours))) if len(ours) else None
                for k, row in enumerate(ours.itertuples()):
                    theirs = expected[frozenset(scan.rows[scan.children(k, scan.table.x[j][scan.rows]) == 0])]
                    values, errors = zip(*map(naive.leaf, theirs.parts), strict=True)
                    assert row.score == pytest.approx(sum(errors) / unit, abs=1e-8)
                    assert row.allowed == theirs.allowed
                    assert row.threshold == pytest.approx(theirs.threshold, nan_ok=True)
                    assert both.rows[k].tolist() == [len(part) for part in theirs.parts]
                    assert both.error[k].tolist() == pytest.approx(errors, abs=1e-8)
                    assert tree.schema.decode(both.value[k]).tolist() == pytest.approx(values)


def test_the_sides_of_a_model_tree_carry_each_lines_slope():
    frame = load_dataset("piecewise_linear", rows=40).sort_values("x")
    detail = sides(grow(frame, "y", method="linear").search(0), 0, np.array([9, 24])).detail
    for found, at in zip(detail, (10, 25), strict=True):
        parts = frame.iloc[:at], frame.iloc[at:]
        np.testing.assert_allclose(found, [[p["x"].mean(), np.polyfit(p["x"], p["y"], 1)[0]] for p in parts])


def root(name, method=None):
    frame = load_dataset(name)
    return grow(frame, frame.columns[-1], method=method).candidates(0)


def test_li_hangs_table_of_squared_errors():
    expected = [15.7231, 12.0834, 8.3656, 5.7755, 3.9113, 1.9300, 8.0098, 11.7354, 15.7386]
    assert root("lihang_8_2")["score"].tolist() == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("name", ["loan", "loan_zh"])
def test_li_hangs_information_gains(name):
    table = root(name, "id3")
    assert table["gain"].tolist() == pytest.approx([0.083, 0.324, 0.420, 0.363], abs=5e-4)
    assert (table["gain"] + table["score"]).tolist() == pytest.approx([0.971] * 4, abs=5e-4)


def test_li_hangs_gini_indices():
    scores = root("loan", "gini").groupby("feature", sort=False)["score"].agg(lambda s: sorted(s.round(3)))
    assert scores.tolist() == [[0.44, 0.44, 0.48], [0.32], [0.267], [0.32, 0.364, 0.474]]


def test_quinlans_gain_ratios():
    assert root("weather", "c45")["gain"].tolist() == pytest.approx([0.156, 0.019, 0.152, 0.049], abs=5e-4)


@pytest.mark.parametrize(
    ("settings", "correlation"),
    [({"method": "linear", "max_depth": 0}, 0.94347), ({}, 0.96409), ({"method": "linear"}, 0.97604)],
)
def test_harringtons_bicycle_correlations(textbook, settings, correlation):
    train, test = (
        pd.read_csv(textbook / "harrington" / f"bikeSpeedVsIq_{part}.txt", sep="\t", names=["x", "y"])
        for part in ("train", "test")
    )
    predicted = grow(train, "y", min_gain=1, min_leaf=20, **settings).predict(test)
    assert np.corrcoef(predicted, test["y"])[0, 1] == pytest.approx(correlation, abs=5e-6)


@pytest.mark.parametrize("node", [-1, 99, 0.5, "0", None])
def test_a_node_that_does_not_exist_is_refused(node):
    with pytest.raises(InputError, match="no node"):
        grow(load_dataset("lihang_8_2"), "y").candidates(node)
