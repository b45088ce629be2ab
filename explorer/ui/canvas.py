"""Putting boards on the page. One small component shows them all; its code is in `canvas/`."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from explorer.ui import previews
from explorer.ui.choices import changed, parse
from explorer.ui.visit import Visit, current
from explorer.ui.workspace import GROWN_WHOLE, Workspace
from explorer.views.board import Board, to_json
from explorer.views.palette import DARK
from explorer.views.terms import SETTINGS

Action = Callable[[str, Any, int], None]  # given the action, its value, and the step on show
_LOCAL = ("node", "trail", "focus", "stage", "working", "along")  # choices that only a board shows


class Steps(NamedTuple):
    """Boards to be played in turn. The browser keeps those it has seen for as long as `version` holds."""

    total: int
    at: int
    board: Callable[[int], Board]
    move: Callable[[int], None]
    version: object
    pace: int = 1500  # milliseconds a step when playing


@cache
def asset(name: str) -> str:
    return (Path(__file__).with_name("canvas") / name).read_text(encoding="utf-8")


def _packed(make: Callable[..., Board], *arguments: Any) -> dict[str, Any]:
    """Each panel as its own text, so that the browser can tell at a glance which have changed."""
    board = make(*arguments)
    layout = {name: value for name, value in board.items() if name != "panels"}
    return {"layout": to_json(layout), "panels": {name: to_json(p) for name, p in board["panels"].items()}}


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def show(
    key: str,
    board: Board | Callable[[], Board] | None = None,
    act: Action | None = None,
    steps: Steps | None = None,
    *,
    preview: Callable[[Workspace], Board] | None = None,
    below: int | None = 12,
    keys: Mapping[str, list[Any]] | None = None,
) -> None:
    """Show a board, with the current one of `steps` laid over it.

    A board given as a function is made only when the browser lacks it. `preview` makes the whole board
    for other settings, so that it can follow a slider during the drag. The canvas fills the window but
    for `below` pixels; with None it is as tall as its content. `keys` binds keys to actions.
    """
    visit = current()
    request, version = visit.scratch.pop((key, "request"), None), _digest(steps.version) if steps else ""
    known = bool(steps and request and request["version"] == version)
    data = {"steps": {}, "count": 0, "index": 0, "version": version, "below": below, "keys": keys or {}}
    data |= {"dark": DARK, "address": visit.link(), "answers": visit.scratch.get((key, "turn"))}
    if steps:
        wanted = [index for index in request["wanted"] if 0 <= index < steps.total] if known else [steps.at]
        made = {i: visit.work.store.get((key, version, i), partial(_packed, steps.board, i)) for i in wanted}
        data |= {"count": steps.total, "index": steps.at, "pace": steps.pace, "steps": made}
    if (board or steps) and not known:
        data["board"] = _packed(board if callable(board) else lambda: board or {"panels": {}})
    if preview and visit.work.table.x.size <= GROWN_WHOLE and visit["member"] is None:
        data["previews"] = _offer(key, visit, preview)

    def on_go() -> None:
        request = visit.scratch[key, "request"] = st.session_state[key]["go"]
        visit.scratch[key, "turn"] = request["turn"]
        if steps and request["move"] is not None and 0 <= request["move"] < steps.total:
            steps.move(request["move"])

    def on_act() -> None:
        event, before = st.session_state[key]["act"], visit.values
        if act:
            act(event["action"], event.get("value"), event["index"])
        if any(before.get(name) != visit.values.get(name) for name in {*before, *visit.values} - {*_LOCAL}):
            st.rerun()

    _mount(key, data, on_go_change=on_go, on_act_change=on_act)


def sliders(
    key: str, specs: Mapping[str, Mapping[str, Any]], store: Callable[[dict[str, Any]], None]
) -> None:
    """Each slider has a `title`, `help`, `values` with their `labels`, and the place that it is `at`."""
    scratch = current().scratch

    def on_set() -> None:
        report = st.session_state[key]["set"]
        if report["turn"] != scratch.get((key, "turn")):  # the browser repeats its last with every request
            scratch[key, "turn"] = report["turn"]
            store(report["values"])

    _mount(key, {"sliders": specs, "answers": scratch.get((key, "turn"))}, on_set_change=on_set)


def _mount(key: str, data: Mapping[str, Any], **callbacks: Any) -> None:
    component = st.components.v2.component("canvas", js=asset("loader.js"), isolate_styles=False)
    component(key=key, data=data, **callbacks)


def _offer(key: str, visit: Visit, preview: Callable[[Workspace], Board]) -> dict[str, Any]:
    """The sliders' settings, and the ticket with which the browser can fetch the board for other values."""
    work = visit.work

    def make(query: Mapping[str, str]) -> dict[str, Any]:
        changes = {name: parse(name, query[name]) for name in SETTINGS if name in query}
        values = changed(work.values, work.with_place(changes))
        return _packed(preview, Workspace(values, work.source, work.private))

    basis = work.source.key, work.values, visit.scratch["page"]
    if visit.scratch.get((key, "offer"), [None])[0] != basis:
        visit.scratch[key, "offer"] = basis, previews.Offer(make)
    now = {name: getattr(work.settings, name) for name in SETTINGS}
    return {"ticket": visit.scratch[key, "offer"][1].ticket, "now": now}
