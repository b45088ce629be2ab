"""The app in Chromium: from a key press or a click to the paint that answers it."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.measure import Row
from scripts import live

# What is on screen, or null while that is incomplete.
_OURS = """() => {
    return document.querySelector('.canvas:has(.stage svg, .graph svg)')?.dataset.paints ?? null }"""
_PLAIN = """() => {
    const marks = [...document.querySelectorAll('.gtitle, [data-testid=stGraphVizChart] .graph > text')];
    const texts = new Set(marks.map((mark) => mark.textContent));
    return marks.length === 3 && texts.size === 1 ? [...texts][0] : null }"""
_WATCH = """(shown) => { const now = eval(shown), before = now();
    window.answered = new Promise((done, fail) => {
      setTimeout(() => fail(new Error('nothing was painted')), 60000);
      const started = (event) => {
        const look = () => [null, before].includes(now()) ? requestAnimationFrame(look)
          : setTimeout(() => done(performance.now() - event.timeStamp));
        requestAnimationFrame(look);
      };
      addEventListener(window.trigger, started, { capture: true, once: true });
    }) }"""


def _plain_app() -> AbstractContextManager[live.Server]:
    port, script = live.free_port(), str(Path(__file__).with_name("plain.py"))
    options = (
        f"--server.address=127.0.0.1 --server.port={port} "
        "--server.headless=true --browser.gatherUsageStats=false"
    )
    return live.running([sys.executable, "-m", "streamlit", "run", script, *options.split()], port)


def _opened(browser: Browser, url: str, shown: str) -> Page:
    page = live.new_page(browser)
    page.goto(url, wait_until="commit")
    page.wait_for_function(shown)
    return page


def _answer(
    page: Page, shown: str, gesture: Callable[[int], None], times: int, trigger: str = "keydown"
) -> float:
    """The median seconds from a gesture to the frame that shows its result, with a pause before each."""
    waits = []
    for turn in range(times):
        page.wait_for_timeout(700)
        page.evaluate(f"window.trigger = '{trigger}'")
        page.evaluate(_WATCH, shown)
        gesture(turn)
        waits.append(page.evaluate("window.answered") / 1000)
    return statistics.median(waits)


def _keys(page: Page, *keys: str) -> Callable[[int], None]:
    return lambda turn: page.keyboard.press(keys[turn % len(keys)])


def _slide(page: Page, shown: str, reach: int) -> float:
    """Clicks along the tolS slider, each on a new value, `reach` ms after the pointer gets there."""
    slider = page.locator(".slider input, [data-testid=stSlider] [role=group]").first.bounding_box()
    assert slider
    places = (0.8, 0.36, 0.66, 0.22, 0.96) if reach else (0.47, 0.9, 0.57, 0.15, 0.73)

    def click(turn: int) -> None:
        page.mouse.move(slider["x"] + places[turn] * slider["width"], slider["y"] + slider["height"] / 2)
        page.wait_for_timeout(reach)
        page.mouse.down()
        page.mouse.up()
        page.mouse.move(600, 5)

    return _answer(page, shown, click, len(places), "pointerdown")


def stepping() -> Iterator[Row]:
    with live.chromium() as browser, live.app() as app, _plain_app() as plain:
        steps = {}
        for rows in (200, 2000):
            timed = []
            for url, shown in (
                (f"{app.url}?data=staircase&min_gain=0.1&rows={rows}", _OURS),
                (f"{plain.url}?rows={rows}", _PLAIN),
            ):
                page = _opened(browser, url, shown)
                step = _answer(page, shown, _keys(page, "ArrowRight"), 12)
                timed.append((step, _slide(page, shown, 300), _slide(page, shown, 0)))
                page.context.close()
            steps[rows] = timed[0][0]
            yield Row("a step, against the plain page", f"{rows:,} rows", timed[0][0], timed[1][0], 4)
            yield Row("a tolS change, against the plain page", f"{rows:,} rows", timed[0][1], timed[1][1], 4)
            yield Row(
                "… clicked the instant the pointer arrives", f"{rows:,} rows", timed[0][2], timed[1][2], 4
            )
        for name, size in (("staircase", "1,000,000 × 1"), ("friedman1&min_gain=100000", "750,000 × 10")):
            page = _opened(browser, f"{app.url}?data={name}&rows=1000000", _OURS)
            step = _answer(page, _OURS, _keys(page, "ArrowRight"), 7)
            yield Row("a step, against one on 200 rows", size, step, steps[200], 5, at_most=True)
            page.context.close()
            page = _opened(browser, f"{app.url}?data={name}&rows=1000000&node=8", _OURS)
            yield Row(
                "a jump to the root, not prepared ahead", size, _answer(page, _OURS, _keys(page, "Home"), 1)
            )
            page.context.close()


def launching() -> Iterator[Row]:
    def launch(start: Callable[[], AbstractContextManager[live.Server]], shown: str) -> float:
        began = time.perf_counter()
        with start() as server:
            page = _opened(browser, server.url, shown)
            taken = time.perf_counter() - began
        page.context.close()
        return taken

    with live.chromium() as browser:
        ours, theirs = zip(
            *((launch(live.app, _OURS), launch(_plain_app, _PLAIN)) for _ in range(4)), strict=True
        )
        yield Row("launch to first picture, against the plain page", "200 rows", min(ours), min(theirs), 1)
        with tempfile.TemporaryDirectory() as empty:
            yield Row(
                "the very first launch, with compiling",
                "200 rows",
                launch(lambda: live.app(NUMBA_CACHE_DIR=empty), _OURS),
            )


def _click(page: Page, *selectors: str) -> Callable[[int], None]:
    return lambda turn: page.locator(selectors[turn % len(selectors)]).locator("visible=true").last.click()


def pages() -> Iterator[Row]:
    """Each page's first picture for a new visitor to a running server, and its main gesture."""
    gestures: dict[str, tuple[str, Callable[[Page], Callable[[int], None]], str]] = {
        "": ("a step", lambda page: _keys(page, "ArrowRight"), "keydown"),
        "tree": ("lighting a node", lambda page: _click(page, "#n1", "#n2", "#n0"), "pointerup"),
        "what-if": ("the next tolS", lambda page: _keys(page, "ArrowLeft"), "keydown"),
        "prune": ("the next link", lambda page: _keys(page, "ArrowRight"), "keydown"),
        "forest": ("one tree fewer", lambda page: _keys(page, "ArrowLeft"), "keydown"),
        "predict": (
            "the next row",
            lambda page: _click(page, "[class*=st-key-row-] [data-testid=stNumberInputStepUp]"),
            "pointerup",
        ),
    }
    with live.chromium() as browser, live.app() as app:
        cases = [
            (f"/{path}", f"{path}?data={name}", name, *gesture)
            for name in ("penguins", "diamonds")
            for path, gesture in gestures.items()
        ]
        cases += [
            (
                "/data",
                "data?data=drawn",
                "drawn",
                "painting a point",
                lambda page: _click(page, ".marks"),
                "pointerup",
            ),
            (
                "/lessons",
                "lessons?lesson=2-stopping",
                "staircase",
                "the next step",
                lambda page: _keys(page, "n"),
                "keydown",
            ),
        ]
        _opened(browser, app.url, _OURS).context.close()
        for title, link, name, what, gesture, trigger in cases:
            began = time.perf_counter()
            page = _opened(browser, app.url + link, _OURS)
            yield Row(f"{title}: first picture", name, time.perf_counter() - began)
            yield Row(f"{title}: {what}", name, _answer(page, _OURS, gesture(page), 3, trigger))
            page.context.close()


GROUPS = {group.__name__: group for group in (stepping, launching, pages)}
