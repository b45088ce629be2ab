"""The running app in a real browser: for the tests, the benchmarks and the README's pictures."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--enable-unsafe-swiftshader",
]
_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && !document.querySelector('.canvas:is(.waiting, .asking), [aria-busy=true]')"""


class Server(NamedTuple):
    url: str
    pid: int


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def running(command: Sequence[str], port: int, **environment: str) -> Iterator[Server]:
    """Run a server from an empty folder until the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
        )
        try:
            for _ in range(3000):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                        break
                time.sleep(0.02)
            if process.poll() is not None:
                raise RuntimeError(f"{command} ended with {process.returncode}")
            yield Server(f"http://127.0.0.1:{port}/", process.pid)
        finally:
            process.kill()
            process.wait()


@contextmanager
def app(*arguments: object, **environment: str) -> Iterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "explorer", "--no-browser", "--port", str(port), *map(str, arguments)]
    with running(command, port, **environment) as server:
        yield server


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


def new_page(browser: Browser, dark: bool = False, size: tuple[int, int] = (1366, 768)) -> Page:
    """A visitor of their own, with nothing cached."""
    context = browser.new_context(
        viewport={"width": size[0], "height": size[1]}, color_scheme="dark" if dark else "light"
    )
    context.set_default_timeout(120_000)
    return context.new_page()


def settle(page: Page) -> None:
    """Wait until the page is drawn, its requests are answered, and the server has been quiet for a moment."""
    page.wait_for_selector(".st-key-address [aria-busy=false], [data-testid=stException]", state="attached")
    for _ in range(3):
        page.wait_for_timeout(150)
        page.wait_for_function(_IDLE)
