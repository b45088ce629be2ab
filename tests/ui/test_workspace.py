from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from apps import panels, run, visit_with

from explorer.engine import grow
from explorer.tables import load_dataset, to_csv
from explorer.ui import workspace
from explorer.ui.store import SHARED, Store
from explorer.ui.uploads import Upload
from explorer.ui.visit import Visit


@pytest.mark.parametrize("grown_whole", [0, 10**9])
def test_the_sidebars_tree_is_the_one_that_grow_gives(monkeypatch, grown_whole):
    monkeypatch.setattr(workspace, "GROWN_WHOLE", grown_whole)
    dice, visit = np.random.default_rng(0), visit_with(load_dataset("penguins"))
    for _ in range(25):
        limits = {name: [None, 1, 3, 6, 7][dice.integers(5)] for name in ("max_depth", "max_leaves")}
        visit.choose(min_gain=float(10 ** dice.uniform(3, 8)), min_leaf=int(dice.integers(1, 4)), **limits)
        work = visit.work
        fresh = grow(work.frames[0], work.target, **asdict(work.settings))
        pd.testing.assert_frame_equal(work.tree.nodes(), fresh.nodes())


def test_an_upload_starts_from_settings_scaled_to_its_target():
    frame = load_dataset("staircase")
    small, dollars = (visit_with(frame.assign(y=frame["y"] * scale)).work for scale in (1, 1e5))
    assert dollars.settings.min_gain == pytest.approx(small.settings.min_gain * 1e10)
    assert small.tree.n_leaves == dollars.tree.n_leaves == 5
    assert small.test.n_rows == 0


def test_a_one_cell_change_in_a_large_upload_is_not_served_from_the_cache():
    frame = load_dataset("staircase", rows=60_000)
    visit = visit_with(frame, test=0.0, max_depth=0)
    before = visit.work.tree.records["value"][0]
    frame.loc[31_234, "y"] += 60_000
    visit.upload = visit_with(frame).upload
    assert visit.work.tree.records["value"][0] == pytest.approx(before + 1)


def test_nothing_of_an_upload_reaches_the_shared_cache():
    before = set(SHARED._items)
    visit = visit_with(load_dataset("penguins"), trees=2)
    for page in ("split_search", "tree", "what_if", "prune", "forest"):
        run(page, visit)
    assert set(SHARED._items) <= before


def test_what_if_never_looks_at_the_test_rows():
    frame = load_dataset("staircase")
    held = visit_with(frame, test=0.3).work.frames[1].index
    spoiled = frame.assign(y=frame["y"].mask(frame.index.isin(held), 1e6))
    for page, view in (("what_if", "curve"), ("what_if", "map"), ("prune", "alpha"), ("prune", "holdout")):
        ours, theirs = (panels(run(page, visit_with(f, test=0.3, view=view))) for f in (frame, spoiled))
        assert ours == theirs


def test_a_row_number_is_left_out_with_a_note():
    frame = load_dataset("iris")
    app = run("data", visit_with(frame.assign(id=range(1, 151))[["id", *frame]]))
    assert app.multiselect[0].value == ["id"]
    assert any("id is left out" in caption.value for caption in app.caption)


def test_a_pinned_tree_keeps_its_own_rows():
    visit = Visit({"data": "staircase"}, [])
    visit.pin()
    visit.choose(rows=50, min_leaf=9)
    assert (visit.pinned.table.n_rows, visit.pinned.settings.min_leaf, visit.work.table.n_rows) == (
        200,
        4,
        50,
    )


def test_the_store_drops_the_least_recently_used_past_its_bound():
    store = Store(most_bytes=20_000, most_items=100)
    for key in range(50):
        store.get(key, lambda: np.zeros(125))
        store.get(0, lambda: pytest.fail("a recent result was dropped"))
    assert [key for key in range(50) if store.peek(key) is not None] == [0, *range(31, 50)]


def test_a_tree_compared_with_itself_moves_no_row():
    assert panels(run("what_if", data="iris", view="compare"))["moved"]["note"].startswith("0 of 150 rows")


def test_a_hand_edited_tree_does_not_borrow_the_greedy_trees_cross_validation():
    shown = panels(run("prune", edits=[[[], "x", 0.06, [], False]], max_depth=1))
    assert "cannot be cross-validated" in shown["side"]["html"]
    assert "cross-validated" not in shown["says"]["html"]


def test_a_players_position_stays_on_its_page():
    visit = Visit({"stage": 1, "trees": 5}, [])
    run("prune", visit)
    assert "With 5 trees" in panels(run("forest", visit))["says"]["html"]


def test_another_dataset_ends_a_lesson():
    visit = Visit({"data": "lenses", "lesson": "5-entropy", "step": 2}, [])
    visit.choose(data="iris")
    assert visit.values == {"data": "iris"}


def test_a_table_is_handed_back_with_the_cells_that_did_not_fit():
    cells = "".join(f"{i},{'暂无' if i == 7 else i},{i if i else ''}\n" for i in range(40))
    content = f"a,b,c\n{cells}"
    assert (
        to_csv(Upload.read("t.csv", content.encode(), {}).as_typed).decode("utf-8-sig").split()
        == content.split()
    )
