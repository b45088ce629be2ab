"""Spreading work over cores, and telling whoever waits how far it has got."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

SMALL = 20_000  # cells of work below which a thread costs more than it saves
_HEARTBEAT = 0.2  # seconds between reports while one item takes long
_cores = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_threads: ContextVar[int] = ContextVar("threads", default=_cores)
_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Use at most `count` threads within the block. Results never depend on the count."""
    with _setting(_threads, max(1, count)):
        yield


@contextmanager
def watching(callback: Callable[[float], None]) -> Iterator[None]:
    """Call `callback(share done)` as long work proceeds. An exception from it abandons the work."""
    with _setting(_watcher, callback):
        yield


def report(share: float) -> None:
    if watcher := _watcher.get():
        watcher(share)


def threads_for(cells: int) -> int:
    return _threads.get() if cells >= SMALL else 1


@contextmanager
def pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Workers that start no threads of their own. Left early, they stop at their next report."""
    abandoned, watched = threading.Event(), _watcher.get() is not None

    def check(_: float) -> None:
        if abandoned.is_set():
            raise CancelledError

    def start() -> None:
        _threads.set(1)
        _watcher.set(check)
        if watched and sys.platform == "linux":  # in a server, others' short requests should go first
            with suppress(OSError):
                os.nice(10)  # of this thread alone

    workers = ThreadPoolExecutor(threads, initializer=start)
    try:
        yield workers
    finally:
        abandoned.set()
        workers.shutdown(cancel_futures=True)


def each(function: Callable[[T], R], items: Sequence[T], cells: int) -> Iterator[R]:
    """`function` of each item, in order; on threads when the `cells` of work in all are worth it."""
    threads = min(threads_for(cells), len(items))
    if threads > 1:
        with pool(threads) as workers:
            futures = deque(workers.submit(function, item) for item in items)
            while futures:
                finished = wait([futures[0]], _HEARTBEAT).done
                report(1 - (len(futures) - len(finished)) / len(items))
                if finished:
                    yield futures.popleft().result()
        return
    for done, item in enumerate(items, 1):
        with _setting(_watcher, None):
            result = function(item)
        report(done / len(items))
        yield result


def blocks(count: int, cells: int) -> list[slice]:
    """Cut range(count) into a few slices a thread, or one slice if the work is small."""
    threads = threads_for(cells)
    size = max(1, -(-count // (1 if threads == 1 else 2 * threads)))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
