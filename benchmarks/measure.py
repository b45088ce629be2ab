"""Timing, peak memory, and the table in which results are printed."""

import ctypes
import gc
import multiprocessing
import platform
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import psutil

CORES = 2
Work = Callable[[], object]


class Row(NamedTuple):
    """One measurement. `ours` and `theirs` are seconds, unless `unit` is "bytes"."""

    what: str
    input: str
    ours: float
    theirs: float | None = None
    target: float | None = None  # the ratio to reach
    peak: float | None = None  # bytes that our side adds to the process
    at_most: bool = False  # the ratio is a cost, ours / theirs, and not a speed-up, theirs / ours
    unit: str = "seconds"

    @property
    def ratio(self) -> float | None:
        if self.theirs is None:
            return None
        return self.ours / self.theirs if self.at_most else self.theirs / self.ours

    @property
    def met(self) -> bool:
        if self.target is None or self.ratio is None:
            return True
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target


def seconds(work: Work, budget: float = 1.0, most: int = 15) -> float:
    """The shortest of up to `most` runs; no further run starts once `budget` seconds are spent."""
    times: list[float] = []
    gc.collect()
    while len(times) < most and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(work: Work) -> int:
    """How far the process's resident memory rises during one run, sampled every millisecond."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # else the work could reuse freed pages unseen
        ctypes.CDLL(None).malloc_trim(0)
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.001):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        _held = work()
        samples.append(process.memory_info().rss)
    finally:
        done.set()
        watcher.join()
    return max(samples) - samples[0]


def peak_alone(work: Callable[[Any], object], table: Any) -> int:
    """`peak_bytes` of work(table) in a new process, where no earlier work has left memory to reuse."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(work, table[:100]).result()  # loads the code
        return process.submit(peak_bytes, partial(work, table)).result()


def race(what: str, input: str, ours: Work, theirs: Work | None = None, target: float | None = None) -> Row:
    """Time both sides. Ours first runs untimed, which compiles it, and once more for its memory."""
    ours()
    peak = peak_bytes(ours)
    return Row(what, input, seconds(ours), seconds(theirs) if theirs else None, target, peak)


def print_table(rows: Iterable[Row]) -> list[Row]:
    """Print rows as a Markdown table while they are measured, and return them."""
    print("| What | Input | Ours | Theirs | Ratio | Target | Peak memory |")
    print("|---|---|--:|--:|--:|--:|--:|")
    printed = []
    for row in rows:
        target = "" if row.target is None else f"{'≤' if row.at_most else '≥'} {row.target:g}×"
        cells = (
            row.what,
            row.input,
            _amount(row.ours, row.unit),
            _amount(row.theirs, row.unit),
            "" if row.ratio is None else f"{row.ratio:.{2 if row.ratio < 10 else 1}f}×",
            target + ("" if row.met else " **missed**"),
            _amount(row.peak, "bytes"),
        )
        print(f"| {' | '.join(cells)} |", flush=True)
        printed.append(row)
    return printed


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "bytes":
        return f"{value / 1e6:,.0f} MB"
    return f"{value:.2f} s" if value >= 0.9995 else f"{value * 1e3:.3g} ms"
