"""A full class on one server, on loopback, for a bounded time.

Thirty browsers would not fit beside the server, so the students speak Streamlit's own protocol. Their
step is timed as a round trip to the server: the worst case, since a browser has the next step ready.
"""

import asyncio
import json
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks import inputs
from benchmarks.measure import Row
from explorer.ui.housekeeping import GRACE_SECONDS
from scripts import live

STUDENTS, SECONDS, UPLOAD_ROWS = 30, 300, 200_000


class Student:
    """A visitor with a table of their own size, by which their pictures can be told from anybody else's."""

    def __init__(self, socket: Any, number: int) -> None:
        self.socket, self.rows, self.turn = socket, 200 + number, 0
        self.board: dict[str, Any] = {}

    async def receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))

    async def run(self, fragment: str = "", **widget: Any) -> float:
        message, began = BackMsg(), time.perf_counter()
        message.rerun_script.query_string = f"data=staircase&rows={self.rows}&min_gain=0.1"
        message.rerun_script.fragment_id = fragment
        if widget:
            message.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        while not (answer := await self.receive()).HasField("script_finished"):
            element = answer.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if element.bidi_component.id.endswith("sliders"):
                self.sliders = element.bidi_component.id
                self.gains = json.loads(element.bidi_component.json)["sliders"]["min_gain"]["values"]
            if element.bidi_component.id.endswith("search"):
                self.canvas, self.fragment = element.bidi_component.id, answer.delta.fragment_id
                self.board = json.loads(element.bidi_component.json)
        assert self.board["steps"] and f"rows={self.rows}&" in self.board["address"]
        for step in self.board["steps"].values():
            tree = json.loads(step["panels"]["tree"])["tree"]["svg"]
            assert f"{self.rows} rows" in tree or 'id="up"' in tree, "another visitor's tree"
        return time.perf_counter() - began

    async def step(self) -> float:
        self.turn += 1
        index = (self.board["index"] + 1) % self.board["count"]
        request = {"turn": self.turn, "move": index, "wanted": [index], "version": self.board["version"]}
        return await self.run(self.fragment, id=self.canvas, json_value=json.dumps({"go": request}))

    async def slide(self, dice: random.Random) -> None:
        self.turn += 1
        gain = dice.choice(self.gains[1:6])
        report = {"turn": self.turn, "values": {"min_gain": gain}}
        await self.run(id=self.sliders, json_value=json.dumps({"set": report}))
        assert f"min_gain={gain}&" in self.board["address"]


async def _attend(url: str, number: int, seconds: float, pause: float) -> list[float]:
    dice, waits, end = random.Random(number), [], time.monotonic() + seconds
    await asyncio.sleep(dice.uniform(0, 2 * pause))
    async with connect(f"{url.replace('http', 'ws')}_stcore/stream", max_size=None, proxy=None) as socket:
        student = Student(socket, number)
        await student.run()
        while time.monotonic() < end:
            await asyncio.sleep(dice.uniform(0.5, 1.5) * pause)
            if dice.random() < 0.15:
                await student.slide(dice)
            else:
                waits.append(await student.step())
    return waits


def _sweep_an_upload(url: str, seconds: float) -> int:
    """In a real browser: upload a large table, and map tolS × tolN again and again at other depths."""
    end, sweeps = time.monotonic() + seconds, 0
    with live.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        inputs.friedman(UPLOAD_ROWS).to_csv(file := Path(folder) / "large.csv", index=False)
        page = live.new_page(browser)
        page.goto(f"{url}what-if?data=upload&file=large.csv&view=map&min_gain=100")
        page.locator("input[type=file]").set_input_files(file)
        page.wait_for_selector("[data-panel=main]")
        while time.monotonic() < end:
            page.get_by_role("slider", name="Maximum depth").press(
                "ArrowLeft" if sweeps % 20 < 10 else "ArrowRight"
            )
            page.wait_for_timeout(600)
            live.settle(page)
            sweeps += 1
        assert not page.locator("[data-testid=stException]").count()
    return sweeps


def classroom(seconds: float = SECONDS) -> Iterator[Row]:
    async def everybody() -> list[list[float]]:
        return await asyncio.gather(
            *(_attend(server.url, number, seconds, 2.0) for number in range(STUDENTS))
        )

    with live.app() as server, ThreadPoolExecutor(2) as threads:
        process = psutil.Process(server.pid)
        alone = asyncio.run(_attend(server.url, STUDENTS, seconds / 5, 0.5))
        idle, memory = process.memory_info().rss, []
        analyst, students = (
            threads.submit(_sweep_an_upload, server.url, seconds),
            threads.submit(asyncio.run, everybody()),
        )
        while not (analyst.done() and students.done()):
            memory.append(process.memory_info().rss)
            time.sleep(1)
        waits = np.concatenate(students.result())
        who = f"{STUDENTS} visitors, {len(waits):,} steps, {analyst.result()} sweeps of {UPLOAD_ROWS:,} rows"
        yield Row(
            "95th-percentile step, against a lone visitor's",
            who,
            *(np.percentile(w, 95) for w in (waits, alone)),
            3,
            at_most=True,
        )
        _, middle, last = (part.max() for part in np.array_split(memory, 3))
        yield Row(
            "peak memory in the last third, against the middle",
            "",
            last,
            middle,
            1.1,
            at_most=True,
            unit="bytes",
        )
        time.sleep(1.5 * GRACE_SECONDS)
        yield Row(
            "memory once they have left, against before they came",
            "",
            process.memory_info().rss,
            idle,
            at_most=True,
            unit="bytes",
        )


GROUPS = {"classroom": classroom}
