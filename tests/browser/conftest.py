from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from scripts import live

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not live.CHROMIUM:
        pytest.skip("no Chromium on PATH")
    with live.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with live.app() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Open a page as a new visitor. No test may see an error, or a request to another host."""
    pages, faults = [], []

    def open_page(path="", socket=None, **how):
        page = live.new_page(browser, **how)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda r: urlparse(r.url).hostname in ("127.0.0.1", None) or faults.append(r.url))
        if socket:
            page.route_web_socket("**/stream", socket)
        page.goto(path if path.startswith("http") else server.url + path)
        live.settle(page)
        return page

    yield open_page
    for page in pages:
        faults += page.locator("[data-testid=stException]").all_inner_texts()
        page.context.close()
    assert not faults
