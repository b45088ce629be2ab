import numpy as np
import pandas as pd
import pytest

from explorer.engine import grow, grow_forest
from explorer.engine.slices import partial_dependence
from explorer.views import plot_candidates
from explorer.views.fit import fit_chart
from explorer.views.forest_parts import insight_board
from explorer.views.palette import FAINT
from explorer.views.slicing import Slice


def test_partial_dependence_draws_every_class():
    frame = pd.DataFrame({"x": range(120), "y": [f"c{x // 10}" for x in range(120)]})
    forest = grow_forest(frame, "y", trees=3)
    board = insight_board(forest, np.zeros(1), partial_dependence(forest, 0, np.arange(5)), 5, {})
    shares = [trace["y"] for trace in board["panels"]["dependence"]["plot"]["data"]]
    assert np.allclose(np.sum(shares, axis=0), 1)


def test_the_step_for_missing_values_is_lit_with_its_own_leaf():
    tree = grow(pd.DataFrame({"x": [1, 2, 3, None, None], "y": [0, 0, 0, 7, 7]}), "y")
    chart, _ = fit_chart(tree, Slice(tree.grown_on.table, [0], tree.rows(2)), 2)
    steps = [trace for trace in chart["data"] if trace.get("line", {}).get("width") == 6]
    assert {step["y"][0]: step["line"]["color"] != FAINT for step in steps} == {0: False, 7: True}


@pytest.mark.parametrize(("last", "ticks"), [(["b", "b"], ("b",)), ([None, None], ("missing",))])
def test_a_feature_with_one_value_in_a_node_still_shows_its_rows(last, ticks):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "c": ["a", "b", *last], "y": list("ppqq")})
    chart = plot_candidates(grow(frame, "y"), 2, "c")
    assert chart.layout.xaxis.ticktext == ticks and list(chart.data[0].y) == [2]
