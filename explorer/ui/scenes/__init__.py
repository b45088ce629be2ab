"""A scene joins a board to the visitor's workspace, and answers its clicks. Pages and lessons share them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import streamlit as st

from explorer.ui.canvas import Action, Steps
from explorer.ui.progress import progress
from explorer.ui.visit import Visit, current, explained
from explorer.ui.workspace import Workspace
from explorer.views.board import Board
from explorer.views.folding import BRANCHES


def scene(function: Callable[..., None]) -> Callable[..., None]:
    """Run `function(visit, work, …)` as a fragment, so that a click on its board reruns nothing else."""

    @wraps(function)
    def run(*args: Any, **kwargs: Any) -> None:
        with progress(function.__name__), explained():
            function(current(), current().work, *args, **kwargs)

    fragment = st.fragment(run)

    def start(*args: Any, **kwargs: Any) -> None:
        _ = current().work  # a missing file is the page's business
        fragment(*args, **kwargs)

    return start


def stages(
    visit: Visit, total: int, home: int, board: Callable[[int], Board], version: object, pace: int = 1500
) -> Steps:
    """Boards to play, opening at `home`, with the visitor's place kept as their choice of "stage"."""
    at = min(home if visit["stage"] is None else visit["stage"], total - 1)
    return Steps(
        total, at, board, lambda step: visit.choose(stage=step), (visit.work.data_key, version), pace
    )


def turning(visit: Visit, work: Workspace, features: list[int]) -> Action:
    """Answers a board whose only controls are the menus of `overview.slice_menus`."""
    return lambda action, value, _: turn_slice(visit, work, features, action, value)


def turn_slice(visit: Visit, work: Workspace, features: list[int], action: str, value: int | None) -> None:
    """Answer the menus of `overview.slice_menus`."""
    wanted = [value, *features[1:]] if action == "across" else [features[0], value]
    if wanted[0] == wanted[-1] and len(wanted) == 2:
        wanted = [features[-1], features[0]]
    visit.choose(along=[work.table.schema.features[j].name for j in wanted if j is not None])


def folds_of(visit: Visit, drawing: str, work: Workspace) -> dict[int, int]:
    """How the visitor has folded and unfolded a drawing. Another tree starts afresh."""
    tree = work.data_key, work.tree_key
    if visit.scratch.get(("folds", drawing), [None])[0] != tree:
        visit.scratch["folds", drawing] = tree, {}
    folds: dict[int, int] = visit.scratch["folds", drawing][1]
    return folds


def unfold(folds: dict[int, int], clicked: str | None) -> int | None:
    """Answer a click on a drawing: open the node, or show more of its branches. Return the node."""
    if clicked is None or clicked == "up":
        return None
    node = int(clicked.removeprefix("m"))
    if clicked.startswith("m"):
        folds[node] = folds.get(node, BRANCHES) + BRANCHES
    else:
        folds[node] = folds.get(node) or BRANCHES
    return node
