"""The finished tree beside its fit."""

from typing import Any

import streamlit as st

from explorer import limits
from explorer.engine import Tree
from explorer.ui import canvas
from explorer.ui.scenes import folds_of, scene, turn_slice, unfold
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.board import Board
from explorer.views.drawing import Outline, graph, render
from explorer.views.overview import Viewpoint, overview_board

_DRAWN_WHOLE = 128  # leaves


def _overview(work: Workspace, folds: dict[int, int]) -> tuple[Board, Outline]:
    tree, straight = work.tree, work["straight"] and not work.method.classifies
    node = work.node_in(tree) if work["member"] is None else None
    line = work.straight_line if straight and len(tree.schema.numeric) <= limits.MODEL_FEATURES else None
    seen = Viewpoint(work.features(tree), node, folds, work["solid"], line)
    return overview_board(work.scored, work.test, seen)


@scene
def tree_and_fit(visit: Visit, work: Workspace, downloads: bool = True) -> None:
    tree, folds, features = work.tree, folds_of(visit, "tree", work), work.features(work.tree)
    board, part = _overview(work, folds)

    def act(action: str, value: Any, _: int) -> None:
        if action in ("across", "up"):
            turn_slice(visit, work, features, action, value)
        elif action in ("solid", "straight"):
            visit.choose(**{action: value})
        elif action == "fold":
            folds[value[0]] = value[1]
        else:
            visit.choose(node=unfold(folds, value), member=None)

    canvas.show(
        "overview", board, act, preview=lambda other: _overview(other, {})[0], below=52 if downloads else 12
    )
    if downloads:
        _downloads(tree, part)


def _downloads(tree: Tree, part: Outline) -> None:
    whole = tree.n_leaves <= _DRAWN_WHOLE

    def picture(format: str) -> bytes:
        return render(graph(tree, Outline.whole(tree) if whole else part), format)

    def source() -> str:
        return str(graph(tree, Outline.whole(tree)).source)

    help = "The whole tree." if whole else "The tree as it is unfolded now."
    style: Any = {"on_click": "ignore", "size": "small"}
    with st.container(horizontal=True):
        st.download_button("Download SVG", lambda: picture("svg"), "tree.svg", help=help, **style)
        st.download_button("Download PNG", lambda: picture("png"), "tree.png", help=help, **style)
        st.download_button("Download DOT", source, "tree.dot", help="The whole tree, for Graphviz.", **style)
