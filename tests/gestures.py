"""What a visitor does in the browser."""

from scripts.live import settle


def panel(page, name):
    return page.locator(f"[data-panel={name}]")


def heading(page):
    return page.locator(".player:visible h2")


def press(page, label):
    page.get_by_role("button", name=label, exact=True).locator("visible=true").first.click()
    settle(page)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    settle(page)


def tab(page, title):
    page.locator("[data-testid=stButtonGroup]").get_by_text(title, exact=True).click()
    settle(page)


def choose(page, label, option):
    page.locator("[data-testid=stSelectbox]", has_text=label).first.get_by_role("combobox").click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def point_in(page, name, across, down):
    """Page coordinates of a place in a panel's picture, given as shares of its size."""
    box = panel(page, name).locator(".body").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def on_slider(page, title, across):
    """Page coordinates of a place along a slider, given as a share of its length."""
    box = page.get_by_role("slider", name=title).bounding_box()
    return box["x"] + 2 + across * (box["width"] - 4), box["y"] + box["height"] / 2


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    page.wait_for_timeout(500)
    settle(page)


def download(page, label):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=label, exact=True).locator("visible=true").click()
    return waiting.value.path().read_bytes()
