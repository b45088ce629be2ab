import re

from gestures import choose, download, go_to, heading, panel, point_in, press
from playwright.sync_api import expect

from scripts import live


def test_the_textbook_file_opens_from_the_command_line(visit, textbook):
    with live.app(textbook / "harrington" / "ex0.txt") as server:
        page = visit(server.url)
        expect(heading(page)).to_have_text("Node 1 of 9 · 200 rows · the root")
        expect(panel(page, "verdict")).to_contain_text("x1 ≤ 0.39435")
        go_to(page, "Tree")
        expect(panel(page, "fit")).to_contain_text("Each coloured step is a leaf.")
        expect(panel(page, "tree")).to_contain_text("3.987")
        expect(heading(visit(f"{server.url}lessons?lesson=5-entropy"))).to_contain_text("24 rows")


def test_keys_buttons_and_clicks_step_and_the_link_follows(visit):
    page = visit()
    page.keyboard.press("ArrowRight")
    expect(heading(page)).to_contain_text("Node 2 of 9")
    for label, node in (("Last", 9), ("Back", 8), ("First", 1), ("Next", 2)):
        press(page, label)
        expect(heading(page)).to_contain_text(f"Node {node} of 9")
    page.locator("#n6").click()
    expect(heading(page)).to_contain_text("Node 7 of 9")
    expect(page).to_have_url(re.compile("node=6"))
    page.reload()
    expect(heading(page)).to_contain_text("Node 7 of 9")
    press(page, "Play")
    expect(heading(page)).to_contain_text("Node 9 of 9")
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollHeight") <= 768


def test_quick_presses_lose_no_step_and_never_remount_the_chart(visit):
    page = visit("?data=noisy_sine&max_depth=5")
    page.evaluate("document.querySelector('.graph').kept = true")
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    expect(heading(page)).to_contain_text("Node 21 of")
    expect(page).to_have_url(re.compile("node=20"))
    page.get_by_role("slider", name="Maximum depth").press("ArrowLeft")
    expect(page).to_have_url(re.compile("max_depth=4"))
    assert page.evaluate("document.querySelector('.graph').kept")


def test_the_canvas_outlives_an_overtaken_render_and_gives_up_the_keys_with_its_page(visit):
    page = visit("?data=staircase")
    page.evaluate(
        """async () => (await window.treeExplorerCanvas).unmount(
            document.querySelector('.canvas:has(.graph)').parentElement)"""
    )
    page.keyboard.press("ArrowRight")
    expect(heading(page)).to_contain_text("Node 2 of 9")
    go_to(page, "Data")
    key = "new KeyboardEvent('keydown', {key: 'End', bubbles: true, cancelable: true})"
    assert page.evaluate(f"document.body.dispatchEvent({key})"), "the board that has gone still takes the key"


def test_the_cut_follows_the_pointer_with_no_round_trip(visit):
    page = visit("?data=lihang_8_2")
    readout = panel(page, "search").locator(".readout")
    expect(readout).to_contain_text("x ≤ 6.5 → squared error 1.93")
    page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => window.sent++; }")
    page.mouse.move(*point_in(page, "search", 0.15, 0.7))
    expect(readout).to_contain_text("x ≤ 1.5 → squared error 15.72")
    expect(readout).to_contain_text("Left: 1 row, mean 5.56, error 0")
    page.get_by_role("button", name="Scan").click()
    page.wait_for_function(
        "document.querySelector('[data-panel=search] .readout').textContent.includes('≤ 9.5')"
    )
    assert page.evaluate("window.sent") == 0


def test_a_leaf_names_the_value_that_lets_it_split(visit):
    page = visit("?data=staircase&node=2")
    expect(panel(page, "verdict")).to_contain_text("< tolS 1. It would split with tolS ≤")
    press(page, "Let it split")
    expect(panel(page, "verdict")).to_contain_text("Split where")
    expect(page.locator("[data-testid=stSidebar]")).to_contain_text("0.119")


def test_inspecting_a_feature_and_listing_candidates(visit):
    page = visit("?data=penguins")
    panel(page, "detail").get_by_text("flipper_length_mm").click()
    expect(panel(page, "search").locator(".readout")).to_contain_text("flipper_length_mm ≤")
    press(page, "Candidates")
    assert download(page, "Download CSV").decode("utf-8-sig").startswith("feature,threshold,categories,score")


def test_guess_then_reveal(visit):
    page = visit("?data=lihang_8_2")
    press(page, "Guess")
    assert "1.93" not in page.locator("[data-testid=stMain]").inner_text()
    page.mouse.click(*point_in(page, "search", 0.33, 0.3))
    expect(panel(page, "verdict")).to_contain_text("Your guess: x ≤ 3.5")
    press(page, "Reveal")
    expect(panel(page, "verdict")).to_contain_text(
        "63% of the 17.18 of the search's x ≤ 6.5. It is 3 rows away."
    )


def test_edits_by_hand_live_in_the_link_and_undo(visit):
    page = visit("?data=lihang_8_2")
    page.mouse.click(*point_in(page, "search", 0.33, 0.7))
    press(page, "Split here")
    expect(panel(page, "verdict")).to_contain_text("Split by hand where x ≤ 3.5")
    press(page, "Last")
    press(page, "Back")
    other = visit(page.url)
    expect(panel(other, "banner")).to_contain_text("1 edit by hand")
    press(page, "First")
    press(page, "Make a leaf")
    expect(heading(page)).to_contain_text("Node 1 of 1")
    press(page, "Undo")
    expect(panel(page, "verdict")).to_contain_text("Split by hand")
    press(page, "Reset")
    expect(panel(page, "verdict")).to_contain_text("Split where x ≤ 6.5")


def test_settings_survive_page_changes_and_reloads(visit):
    page = visit()
    choose(page, "Dataset", "Noisy sine")
    choose(page, "Method", "Absolute error")
    go_to(page, "Data")
    go_to(page, "Tree")
    expect(page).to_have_url(re.compile(r"/tree\?data=noisy_sine&method=absolute_error"))
    page.reload()
    expect(panel(page, "figures")).to_contain_text("mean absolute error")
    press(page, "Exact values")
    page.get_by_role("spinbutton", name="Minimum gain (tolS)").fill("10000")
    page.keyboard.press("Enter")
    expect(panel(page, "figures")).to_contain_text("Leaves 1Depth 0")
