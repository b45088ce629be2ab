"""A message for work that takes a while. Showing it is also where Streamlit abandons work that is stale."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from numba.core import event

from explorer.engine.threads import watching
from explorer.ui import warming

_PATIENCE, _REFRESH = 0.5, 0.1  # seconds
_COMPILING = "Compiling the engine for this computer. It takes about ten seconds, once for each method."
_announce: ContextVar[Callable[[], None] | None] = ContextVar("announce", default=None)


class _Compilation(event.Listener):
    def on_start(self, _: event.Event) -> None:
        if announce := _announce.get():
            announce()

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _Compilation())


@contextmanager
def progress(name: str) -> Iterator[None]:
    """Report the engine's work within the block, over the page, so that nothing moves."""
    place, due = st.container(key=f"progress-{name}").empty(), time.monotonic() + _PATIENCE
    shown = compiling = False
    if not warming.IDLE.wait(0.8):  # the server, just started, is compiling
        shown = True
        place.progress(0.3, _COMPILING)
        warming.IDLE.wait()

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + _REFRESH, True
            place.progress(min(max(share, 0.0), 1.0), "Working… Changing a control stops this.")

    def announce() -> None:
        nonlocal compiling, shown
        if not compiling:
            compiling = shown = True
            place.progress(0.3, _COMPILING)

    token = _announce.set(announce)
    try:
        with watching(report):
            yield
    finally:
        _announce.reset(token)
    if shown:
        place.empty()
