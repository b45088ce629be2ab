"""Spreading work over cores, and telling whoever waits how far it has got."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

SMALL = 20_000  # cells of work below which a thread costs more than it saves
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


def _start_worker(watched: bool) -> None:
    """Watched work runs in a server, where others' short requests should go first. Linux can arrange that."""
    _threads.set(1)
    if watched and sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)  # of this thread alone


@contextmanager
def pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Workers that start no threads of their own, and drop their queue on an error."""
    workers = ThreadPoolExecutor(threads, initializer=_start_worker, initargs=(_watcher.get() is not None,))
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)


def each(function: Callable[[T], R], items: Sequence[T], cells: int) -> Iterator[R]:
    """`function` of each item, in order; on threads when the `cells` of work in all are worth it."""
    threads = min(threads_for(cells), len(items))
    if threads > 1:
        with pool(threads) as workers:
            for done, result in enumerate(workers.map(function, items), 1):
                report(done / len(items))
                yield result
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
