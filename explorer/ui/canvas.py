"""Putting boards on the page. One small component shows them all; its code is in `canvas/`."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from explorer.ui.visit import current
from explorer.views.board import Board, to_json
from explorer.views.palette import DARK

Action = Callable[[str, Any, int], None]  # given the action, its value, and the step on show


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


def packed(board: Board) -> dict[str, Any]:
    """Each panel as its own text, so that the browser can tell at a glance which have changed."""
    layout = {name: value for name, value in board.items() if name != "panels"}
    return {
        "layout": to_json(layout),
        "panels": {name: to_json(panel) for name, panel in board["panels"].items()},
    }


def _packed_step(board: Callable[[int], Board], index: int) -> dict[str, Any]:
    return packed(board(index))


def show(
    key: str,
    board: Board | Callable[[], Board] | None = None,
    act: Action | None = None,
    steps: Steps | None = None,
    *,
    below: int | None = 12,
    keys: Mapping[str, list[Any]] | None = None,
) -> None:
    """Show a board, with the current one of `steps` laid over it.

    It fills the window but for `below` pixels; with None it is as tall as its content. `keys` binds keys to
    actions. A board given as a function is made only when the browser lacks it.
    """
    visit = current()
    request = visit.scratch.pop((key, "request"), None)
    data: dict[str, Any] = {
        "steps": {},
        "count": 0,
        "index": 0,
        "version": "",
        "below": below,
        "keys": keys or {},
    }
    data |= {
        "dark": DARK,
        "address": visit.link(),
        "plots": below is not None,
        "answers": visit.scratch.get((key, "turn")),
    }
    wanted, known = [], False
    if steps:
        version = hashlib.sha256(repr(steps.version).encode()).hexdigest()[:16]
        data |= {"count": steps.total, "index": steps.at, "version": version, "pace": steps.pace}
        known = request is not None and request["version"] == version
        wanted = [index for index in request["wanted"] if 0 <= index < steps.total] if known else [steps.at]
        for index in wanted:
            data["steps"][str(index)] = visit.work.store.get(
                (key, version, index), partial(_packed_step, steps.board, index)
            )
    if not known and (board or steps):
        data["board"] = packed(board() if callable(board) else board or {"panels": {}})

    def on_go() -> None:
        request = visit.scratch[key, "request"] = st.session_state[key]["go"]
        visit.scratch[key, "turn"] = request["turn"]
        if steps and request["index"] != steps.at and 0 <= request["index"] < steps.total:
            steps.move(request["index"])

    def on_act() -> None:
        event, before = st.session_state[key]["act"], _outside_the_board(visit.values)
        if act:
            act(event["action"], event.get("value"), event["index"])
        if _outside_the_board(visit.values) != before:
            st.rerun()

    component = st.components.v2.component("canvas", js=asset("loader.js"), isolate_styles=False)
    component(key=key, data=data, on_go_change=on_go, on_act_change=on_act)


def _outside_the_board(values: Mapping[str, Any]) -> dict[str, Any]:
    """The choices that the sidebar or the page's own controls may show, unlike those local to a fragment."""
    return {
        name: value
        for name, value in values.items()
        if name not in ("node", "focus", "stage", "working", "along")
    }
