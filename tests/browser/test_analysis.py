import re

from gestures import choose, download, go_to, heading, panel, point_in, press, tab
from playwright.sync_api import expect

from scripts.live import settle


def test_the_tree_lights_folds_zooms_and_downloads(visit):
    page = visit("tree?data=staircase")
    page.locator("#n1").click()
    expect(panel(page, "rule")).to_contain_text("If x ≤ 0.3982, then y =")
    press(page, "Fold")
    expect(page.locator("#n2")).to_have_count(0)
    page.locator("#n1").click()
    expect(page.locator("#n2")).to_have_count(1)
    before = page.locator("#n0").bounding_box()
    press(page, "Zoom in")
    assert page.locator("#n0").bounding_box()["width"] > before["width"]
    assert b"<svg" in download(page, "Download SVG")
    assert download(page, "Download PNG").startswith(b"\x89PNG")
    assert download(page, "Download DOT").startswith(b"digraph")


def test_dragging_the_curve_redraws_and_letting_go_adopts(visit):
    page = visit("what-if?data=staircase")
    expect(panel(page, "says")).to_contain_text("5 leaves, training")
    page.mouse.move(*point_in(page, "main", 0.6, 0.3))
    page.mouse.down()
    page.mouse.move(*point_in(page, "main", 0.97, 0.3), steps=5)
    expect(panel(page, "says")).to_contain_text("1 leaf, training")
    expect(panel(page, "tree").locator(".node")).to_have_count(1)
    assert "min_gain=1.0" in page.url
    page.mouse.up()
    expect(heading(page)).to_contain_text("(current)")
    go_to(page, "Tree")
    expect(panel(page, "figures")).to_contain_text("Leaves 1Depth")


def test_a_click_on_the_map_adopts_both_settings(visit):
    page = visit("what-if?data=staircase&view=map")
    page.mouse.move(*point_in(page, "main", 0.4, 0.2))
    page.wait_for_timeout(200)
    page.mouse.click(*point_in(page, "main", 0.4, 0.2))
    expect(panel(page, "says")).to_contain_text("tolN 30:")
    expect(page).to_have_url(re.compile("min_leaf=30"))


def test_depth_two_against_five_is_one_click(visit):
    page = visit("what-if?view=compare")
    press(page, "Depth 2 against 5")
    expect(panel(page, "says")).to_contain_text("A: 4 leaves")
    expect(panel(page, "says")).to_contain_text("B: 24 leaves")
    expect(visit(page.url).locator("[data-panel=says]")).to_contain_text("A: 4 leaves")


def test_a_pruned_tree_becomes_the_current_one(visit):
    page = visit("prune?data=staircase")
    press(page, "Overgrow first")
    press(page, "Go to ◆")
    expect(heading(page)).to_contain_text("5 leaves")
    press(page, "Use this tree")
    go_to(page, "Split search")
    press(page, "Last")
    expect(heading(page)).to_contain_text("Node 9 of 9")
    expect(panel(page, "verdict")).to_contain_text("pruned away")


def test_a_forests_member_opens_on_the_split_search(visit):
    page = visit("forest?data=penguins&trees=8")
    press(page, "First")
    expect(heading(page)).to_have_text("1 of 8 trees")
    tab(page, "One tree")
    press(page, "Next")
    press(page, "Step through its splits")
    expect(panel(page, "banner")).to_contain_text("Tree 2 of the forest")
    expect(panel(page, "detail").get_by_text("not offered")).to_have_count(5)
    press(page, "Back to the single tree")
    expect(panel(page, "banner")).to_have_count(0)


def test_painting_points_regrows_the_tree(visit):
    page = visit("data?data=drawn&plane=true")
    press(page, "Class C")
    page.mouse.move(*point_in(page, "page", 0.2, 0.08))
    page.mouse.down()
    page.mouse.move(*point_in(page, "page", 0.4, 0.08), steps=10)
    page.mouse.up()
    expect(panel(page, "tree").get_by_text("C", exact=True)).to_have_count(1)
    settle(page)
    expect(panel(visit(page.url), "tree").get_by_text("C", exact=True)).to_have_count(1)
    press(page, "Clear")
    expect(panel(page, "tree")).to_contain_text("Add a point")
    press(page, "Undo")
    expect(panel(page, "tree").get_by_text("C", exact=True)).to_have_count(1)


def test_long_work_shows_progress_and_yields_to_a_control(visit):
    page = visit("?data=friedman1&rows=100000&method=absolute_error&min_gain=1000&trees=500")
    page.get_by_role("link", name="Forest", exact=True).click()
    expect(page.locator("[data-testid=stProgress]")).to_contain_text("Working")
    choose(page, "Dataset", "Iris")
    expect(heading(page)).to_have_text("50 of 50 trees")
    expect(page.locator("[data-testid=stProgress]")).to_have_count(0)
