import re

from gestures import choose, go_to, heading, on_slider, panel, press
from playwright.sync_api import expect

from scripts import live


def test_the_picture_follows_a_slider_during_the_drag_and_keeps_its_node(visit):
    page = visit("?data=staircase&node=4")
    expect(heading(page)).to_have_text("Node 5 of 9 · 125 rows · x > 0.3982")
    page.mouse.move(*on_slider(page, "Minimum gain", 0.5))
    page.mouse.down()
    page.mouse.move(*on_slider(page, "Minimum gain", 0), steps=5)
    expect(panel(page, "verdict")).to_contain_text("≥ tolS 0.", use_inner_text=True)
    expect(heading(page)).to_have_text(re.compile(r"Node \d\d of \d\d · 125 rows · x > 0.3982"))
    assert "min_gain=1.0" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile("min_gain=0.0&"))
    live.settle(page)
    expect(heading(page)).to_have_text("Node 33 of 81 · 125 rows · x > 0.3982")
    expect(heading(visit(page.url))).to_have_text(heading(page).inner_text())


def test_a_large_table_follows_a_slider_too(visit):
    page = visit("tree?data=diamonds&max_depth=3")
    expect(panel(page, "figures")).to_contain_text("Depth 3")
    page.mouse.move(*on_slider(page, "Maximum depth", 0))
    page.mouse.down()
    expect(panel(page, "figures")).to_contain_text("Depth 0")
    assert "max_depth=3" in page.url


def test_a_slow_answer_to_a_step_does_not_move_the_node_in_a_changed_tree(visit):
    held, wire = [], {"slow": False}

    def relay(socket):
        wire["page"] = socket
        socket.connect_to_server().on_message(lambda m: held.append(m) if wire["slow"] else socket.send(m))

    page = visit("?data=staircase&node=3", socket=relay)
    wire["slow"] = True
    page.keyboard.press("ArrowRight")
    while not held:
        page.wait_for_timeout(100)
    page.wait_for_timeout(500)
    first = len(held)
    page.get_by_role("slider", name="Minimum gain").press("Home")
    while len(held) == first:
        page.wait_for_timeout(100)
    # The step's answer prompts a fetch of its neighbours, by numbers that the new tree does not share.
    for part in (slice(first), slice(first, None)):
        page.wait_for_timeout(500)
        for message in held[part]:
            wire["page"].send(message)
    wire["slow"] = False
    live.settle(page)
    expect(heading(page)).to_have_text("Node 33 of 81 · 125 rows · x > 0.3982")


def test_a_drag_back_to_the_start_changes_nothing_and_gives_the_keys_back(visit):
    page = visit("?data=staircase&max_depth=0")
    page.mouse.move(*on_slider(page, "Maximum depth", 0))
    page.mouse.down()
    page.mouse.move(*on_slider(page, "Maximum depth", 1))
    expect(heading(page)).to_contain_text("Node 1 of 9")
    page.mouse.move(*on_slider(page, "Maximum depth", 0))
    expect(heading(page)).to_contain_text("Node 1 of 1")
    page.mouse.up()
    live.settle(page)
    assert "max_depth=0" in page.url
    page.mouse.click(*on_slider(page, "Maximum depth", 1))
    expect(page).to_have_url(re.compile("max_depth=null"))
    live.settle(page)
    page.keyboard.press("ArrowRight")
    expect(heading(page)).to_contain_text("Node 2 of 9")


def test_quick_changes_of_two_sliders_both_count_and_thumbs_follow_other_controls(visit):
    page = visit("what-if?data=staircase")
    gain, leaf = (page.get_by_role("slider", name=name) for name in ("Minimum gain", "Minimum leaf"))
    for slider in (gain, gain, leaf, gain):
        slider.press("ArrowLeft")
    expect(page).to_have_url(re.compile("min_gain=0.1&min_leaf=3"))
    go_to(page, "Split search")
    expect(gain).to_have_attribute("aria-valuetext", "0.1")
    press(page, "Exact values")
    page.get_by_role("spinbutton", name="Minimum gain (tolS)").fill("0.37")
    page.keyboard.press("Enter")
    expect(gain).to_have_attribute("aria-valuetext", "0.37")
    page.keyboard.press("Escape")
    choose(page, "Dataset", "Noisy sine")
    choose(page, "Dataset", "Staircase")
    expect(gain).to_have_attribute("aria-valuetext", "0.37")
    expect(leaf).to_have_attribute("aria-valuetext", "3")
