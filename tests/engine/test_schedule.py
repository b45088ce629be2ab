"""Row order and thread count never change a tree."""

import numpy as np
import pandas as pd
import pytest
from engine.samples import ALL, JIT, assert_same, mixed_table, numeric_table, random_settings, sized

from explorer.engine import grow, grower, schedule, threads, using_threads
from explorer.engine.entries import ID, MISSING, sort_column


@pytest.fixture(autouse=True)
def threads_on_small_tables(monkeypatch):
    if not JIT:
        for module in (threads, schedule):
            monkeypatch.setattr(module, "SMALL", 100)


@pytest.mark.parametrize("method", ALL)
def test_row_order_never_changes_a_small_tree(method):
    for seed in range(sized(40, 3)):
        frame, settings = mixed_table(seed, method), random_settings(seed, method)
        assert_same(grow(frame, "y", **settings), grow(frame.sample(frac=1, random_state=0), "y", **settings))


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("rule", [{}, {"max_depth": 2}, {"max_leaves": 40}])
def test_threads_and_row_order_never_change_a_large_tree(method, rule):
    frame = mixed_table(3 if method == "absolute_error" else 1, method, rows=sized(30_000, 70))
    with using_threads(1):
        alone = grow(frame, "y", method=method, **rule)
    with using_threads(3):
        together = grow(frame, "y", method=method, **rule)
        shuffled = grow(frame.sample(frac=1, random_state=0), "y", method=method, **rule)
    assert_same(alone, together)
    assert_same(alone, shuffled)
    leaf_of_row = np.repeat(together.leaves, together.records["rows"][together.leaves])
    np.testing.assert_array_equal(together.apply(frame)[together.training.rows], leaf_of_row)


@pytest.mark.parametrize("count", [1, 3])
def test_a_tree_with_more_routes_than_one_buffer_holds(count):
    rows = sized(12_000, 120)
    frame = pd.DataFrame({"x": [f"c{n:05}" for n in range(rows)], "y": np.arange(rows) ** 2.0})
    with using_threads(count):
        tree = grow(frame, "y")
    assert len(tree.routes) > 8 * rows
    as_numbers = grow(frame.assign(x=range(rows)), "y").records["rows"]
    np.testing.assert_array_equal(tree.records["rows"], as_numbers)
    np.testing.assert_array_equal(tree.predict(frame), frame["y"])


def test_progress_is_reported_and_work_can_be_abandoned():
    frame, shares = numeric_table(0, sized(50_000, 300)), []
    with using_threads(2), threads.watching(shares.append):
        grow(frame, "y")
    assert len(shares) > 2
    assert all(0 <= share <= 1 for share in shares)

    def give_up(share):
        raise TimeoutError

    with using_threads(2), threads.watching(give_up), pytest.raises(TimeoutError):
        grow(frame, "y")


def test_a_tree_too_lopsided_to_share_still_reports_progress(monkeypatch):
    if not JIT:
        monkeypatch.setattr(grower, "_BUDGET", 1000)
    rows, shares = sized(8000, 90), []
    frame = pd.DataFrame({"x": range(rows), "y": np.arange(rows) % 2})
    with threads.watching(shares.append):
        tree = grow(frame, "y")
    assert len({share for share in shares if 0 < share < 1}) > 1
    np.testing.assert_array_equal(tree.predict(frame), frame["y"])


@pytest.mark.parametrize("seed", range(5))
def test_sorting_tells_apart_values_that_differ_in_the_last_bit(seed):
    random = np.random.default_rng(seed)
    centres = random.choice([-1e300, -1.0, -0.0, 0.0, 1.0, 1.7e9, np.nan], 500)
    values = centres + random.integers(-40, 40, 500) * np.spacing(centres)
    entries = np.empty(len(values), np.int64)
    sort_column(values, False, entries)
    np.testing.assert_array_equal(values[entries & ID], np.sort(values))
    present = np.sort(values[~np.isnan(values)])
    np.testing.assert_array_equal(np.diff(entries[: len(present)] >> 32) > 0, np.diff(present) > 0)
    assert (entries[len(present) :] >> 32 == MISSING).all()
