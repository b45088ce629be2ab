"""The router against a walk down the tree, one row at a time."""

import numpy as np
import pandas as pd
import pytest
from engine.samples import sized

from explorer.engine import grow, using_threads
from explorer.engine.conditions import branches


@pytest.mark.parametrize("method", ["squared_error", "id3"])
def test_rows_with_many_categories_gaps_and_new_categories(method):
    random, rows, count = np.random.default_rng(0), sized(1500, 300), sized(700, 300)

    def draw(size):
        frame = pd.DataFrame({"a": random.integers(count, size=size), "b": random.integers(70, size=size)})
        return ("c" + frame.astype(str)).mask(random.random(frame.shape) < 0.05)

    tree = grow(draw(rows).assign(y=random.integers(9, size=rows)), "y", method=method)
    fresh, tests = draw(sized(25_000, 200)), [branches(tree, node) for node in range(tree.n_nodes)]
    with using_threads(3):
        reached = tree.apply(fresh)
    for row, leaf in list(zip(tree.schema.encode(fresh).T, reached, strict=True))[:: sized(20, 1)]:
        node = 0
        while tests[node]:
            value = row[tests[node][0].index]
            passes = [c.missing if np.isnan(value) else c.admits(int(value)) for c in tests[node]]
            node = tree.children(node)[passes.index(True)]
        assert node == leaf
