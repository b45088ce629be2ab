import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlparse

import psutil
from gestures import go_to, heading, panel, press
from playwright.sync_api import expect

from scripts import live


def test_a_copied_link_restores_the_lesson_step_and_node(visit):
    page = visit("lessons")
    page.get_by_role("button", name="Start").locator("visible=true").nth(1).click()
    expect(page.locator(".lesson")).to_contain_text("The root holds all 200 rows")
    live.settle(page)
    page.keyboard.press("n")
    expect(heading(page)).to_contain_text("Node 3 of 9")
    page.keyboard.press("ArrowRight")
    expect(heading(page)).to_contain_text("Node 4 of 9")
    live.settle(page)
    page.context.grant_permissions(["clipboard-read"])
    press(page, "Copy link")
    other = visit(page.evaluate("navigator.clipboard.readText()"))
    expect(other.locator(".lesson")).to_contain_text("The first rule")
    expect(heading(other)).to_contain_text("Node 4 of 9")


def test_presentation_mode_and_the_list_of_keys(visit):
    page = visit()
    small = heading(page).bounding_box()["height"]
    page.keyboard.press("p")
    expect(page.locator("[data-testid=stSidebar]")).to_be_hidden()
    live.settle(page)
    assert heading(page).bounding_box()["height"] > 1.15 * small
    page.keyboard.press("?")
    expect(page.locator("dialog[open]")).to_contain_text("Play or pause")
    page.keyboard.press("Escape")
    press(page, "Exit")
    expect(page.locator("[data-testid=stSidebar]")).to_be_visible()


def test_a_bad_link_falls_back_and_says_so(visit):
    page = visit("?data=staircase&min_leaf=-3&target=nothing")
    expect(page.locator(".st-key-notices")).to_contain_text("is not a valid value for min_leaf")
    expect(page.locator(".st-key-notices")).to_contain_text("no column “nothing”")
    expect(heading(page)).to_contain_text("Node 1 of 9")


def test_the_server_listens_and_connects_on_loopback_only(visit, server):
    visit()
    for connection in psutil.Process(server.pid).net_connections():
        assert connection.laddr.ip == "127.0.0.1"
        assert not connection.raddr or connection.raddr.ip == "127.0.0.1"


@contextlib.contextmanager
def proxy(port, prefix):
    """A reverse proxy that, like a real one, passes on only the requests under its prefix."""
    refused = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as inner, contextlib.suppress(OSError):
                other = {self.request: inner, inner: self.request}
                while (source := select.select(list(other), [], [])[0][0]) and (data := source.recv(65536)):
                    if data.startswith(b"GET /") and not data.startswith(b"GET " + prefix):
                        return refused.append(data[:60])
                    other[source].sendall(data)
            return None

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads, relay.block_on_close = True, False
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay.server_address[1], refused
        relay.shutdown()


def test_behind_a_proxy_under_a_sub_path_with_a_teachers_lesson(visit, tmp_path):
    (tmp_path / "mine.toml").write_text(
        'title = "我的课"\n[[step]]\ntext = "共 {rows} 行"\n', encoding="utf-8"
    )
    with (
        live.app("--base-path", "stats/trees", "--lessons", tmp_path) as server,
        proxy(urlparse(server.url).port, b"/stats/trees") as (port, refused),
    ):
        page = visit(f"http://127.0.0.1:{port}/stats/trees/tree?data=iris")
        expect(panel(page, "tree")).to_contain_text("setosa")
        go_to(page, "Split search")
        page.keyboard.press("ArrowRight")
        expect(heading(page)).to_contain_text("Node 2 of")
        live.settle(page)
        expect(heading(visit(page.url))).to_contain_text("Node 2 of")
        lesson = visit(f"http://127.0.0.1:{port}/stats/trees/lessons?lesson=mine")
        expect(lesson.locator(".lesson")).to_have_text("共 200 行")
        assert not refused
