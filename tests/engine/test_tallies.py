import numpy as np
import pandas as pd
import pytest

from explorer.engine import grow, grow_forest
from explorer.engine.forest import Ballot
from explorer.engine.tallies import (
    class_shares,
    classes_by_category,
    commonest,
    draw_tally,
    leaves_under,
    opinions,
    votes,
)
from explorer.tables import load_dataset

FRAME = load_dataset("penguins")


def test_the_commonest_keep_their_order_and_ties_go_to_the_first():
    assert commonest(np.array([3, 1, 9, 3, 3]), 3).tolist() == [0, 2, 3]


def test_counts_at_each_node_match_its_rows():
    tree = grow(FRAME, "species", max_depth=3)
    sex, leaves = tree.schema.index("sex"), tree.apply(FRAME)
    for node in range(tree.n_nodes):
        reaches = np.array([node in tree.path(leaf) for leaf in leaves])
        rows = FRAME[reaches]
        wanted = [
            [(ours["sex"] == "male").sum(), ours["sex"].isna().sum()]
            for ours in (rows[rows["species"] == name] for name in tree.schema.classes)
        ]
        assert classes_by_category(tree.search(node), sex, np.array([1, np.nan])).tolist() == wanted
        shares = {tree.schema.classes[code]: share for code, share in class_shares(tree, node).items()}
        assert shares == pytest.approx(rows["species"].astype(str).value_counts(normalize=True).to_dict())
        assert list(shares.values()) == sorted(shares.values(), reverse=True)
        assert leaves_under(tree, node) == len(set(leaves[reaches]))


def test_draws_votes_and_dissent_match_each_member():
    forest = grow_forest(FRAME, "species", trees=9, max_features=1, max_depth=1)
    drawn = pd.Series(forest.trees[0].grown_on.rows).value_counts()
    wanted = [len(FRAME) - len(drawn), (drawn == 1).sum(), (drawn == 2).sum(), (drawn > 2).sum()]
    assert draw_tally(forest.trees[0]).tolist() == wanted
    said, x = np.array([tree.predict(FRAME) for tree in forest.trees]), forest.schema.encode(FRAME)
    dissent, classes = Ballot.of(forest.estimates(x), len(FRAME), 3).dissent(), forest.schema.classes
    for row in range(0, len(FRAME), 40):
        tally = pd.Series(said[:, row]).value_counts()
        assert [classes[int(code)] for code in opinions(forest, x[:, row])] == said[:, row].tolist()
        assert {classes[code]: n for code, n in votes(forest, x[:, row]).items()} == tally.to_dict()
        assert dissent[row] == pytest.approx(1 - tally.max() / 9)
