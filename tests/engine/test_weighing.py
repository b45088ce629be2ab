import numpy as np
import pandas as pd
import pytest

from explorer.engine import grow
from explorer.engine.sides import child_targets, sides, value_range
from explorer.engine.weighing import information, score_demanded, standing, strongest
from explorer.tables import load_dataset

X, Y = np.arange(1.0, 9), np.array([9.0, 1, 2, 1, 5, 6, 5, 7])


def error(y):
    return ((y - y.mean()) ** 2).sum()


def search_of(**settings):
    return grow(pd.DataFrame({"x": X, "y": Y}), "y", **settings).search(0)


def test_each_cut_stands_as_its_gain_says():
    gains = np.array([error(Y) - error(Y[:n]) - error(Y[n:]) for n in range(1, 8)])
    search, best = search_of(min_leaf=2), 1 + gains[1:-1].argmax()
    assert gains[0] > gains[best]
    for k, gain in enumerate(gains):
        share = pytest.approx(gain / gains[best]) if gain < gains[best] else None
        assert standing(search, 0, k) == (k == best, share, abs(k - best))
    assert strongest(search.scans[0]) == best and strongest(search_of(min_leaf=5).scans[0]) == 0
    assert score_demanded(search, 2) == pytest.approx(error(Y) - 2) and score_demanded(search, 0) is None


def test_information_is_quinlans_for_the_weather():
    frame = load_dataset("weather")
    search = grow(frame, frame.columns[-1], method="c45").search(0)
    assert information(search, 0) == pytest.approx((0.694, 0.247, 1.577, 0.156), abs=1e-3)
    assert score_demanded(search, 0.1) is None


def test_the_sides_lines_are_least_squares_fits():
    found = sides(search_of(method="linear"), 0, np.array([3]))
    for child, rows in enumerate((slice(4), slice(4, 8))):
        assert found.height(child, 2.5) == pytest.approx(np.polyval(np.polyfit(X[rows], Y[rows], 1), 2.5))


def test_targets_and_ranges_come_in_the_features_order_with_gaps_last():
    scan = grow(pd.DataFrame({"x": [3, None, 1, 2], "y": [30, 40, 10, 20]}), "y").search(0).scans[0]
    assert [side.tolist() for side in child_targets(scan, 1)] == [[10, 20], [30, 40]]
    assert value_range(scan) == (1, 3)
