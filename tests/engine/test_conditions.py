"""A node's rule admits just the rows that the router sends there."""

import math

import numpy as np
import pandas as pd
import pytest
from engine.samples import ALL, mixed_table, sized

from explorer.engine import grow
from explorer.engine.conditions import branches, leaf_rules, rule_for


def passes(condition, value):
    if math.isnan(value):
        return condition.missing
    if condition.feature.grouped:
        return condition.present and condition.admits(int(value))
    above, up_to = condition.above, condition.up_to
    return condition.present and (not above or value > above.value) and (not up_to or value <= up_to.value)


@pytest.mark.parametrize("method", ALL)
def test_each_new_row_passes_the_rule_of_its_leaf_alone(method):
    for seed in range(sized(8, 1)):
        tree = grow(mixed_table(seed, method, rows=60), "y", method=method)
        fresh, rules = mixed_table(seed + 50, method, rows=80, gaps=True), dict(leaf_rules(tree))
        assert rules == {leaf: rule_for(tree, leaf) for leaf in tree.leaves}
        for row, leaf in zip(tree.schema.encode(fresh).T, tree.apply(fresh), strict=True):
            assert [n for n, rule in rules.items() if all(passes(c, row[c.index]) for c in rule)] == [leaf]


def test_a_path_merges_into_one_range():
    frame = pd.DataFrame({"x": range(1, 13), "y": [900] * 2 + [90] * 3 + [0] * 4 + [9] * 3})
    tree = grow(frame, "y")
    [condition] = rule_for(tree, tree.apply(frame)[6])
    assert (condition.above.value, condition.up_to.value) == (5, 9)


@pytest.mark.parametrize("cut", ["observed", "midpoint"])
def test_a_short_threshold_parts_the_same_rows(cut):
    random = np.random.default_rng(0)
    for _ in range(sized(300, 40)):
        low = random.normal() * 10.0 ** random.integers(-9, 12)
        high = max(low + abs(low) * 10.0 ** random.uniform(-16, 1), np.nextafter(low, np.inf))
        tree = grow(pd.DataFrame({"x": [low, high], "y": [0, 1]}), "y", cut=cut)
        assert low <= branches(tree, 0)[0].up_to.short < high
