"""Painting points, with the tree and the fit following."""

from typing import Any

from explorer.ui import canvas
from explorer.ui.scenes import scene
from explorer.ui.sources import BRUSHES, with_points
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.sketch import sketch_board


@scene
def sketch(visit: Visit, work: Workspace) -> None:
    plane, brush = work["plane"], visit.scratch.get("brush", 0)
    history = visit.scratch.setdefault(("strokes", plane), [])

    def act(action: str, value: Any, _: int) -> None:
        if action == "brush":
            visit.scratch["brush"] = value
        elif action != "undo":
            history[:] = [*history[-49:], visit["points"]]
            visit.choose(
                points=with_points(visit["points"], plane, value, brush) if action == "paint" else ""
            )
        elif history:
            visit.choose(points=history.pop())

    canvas.show(
        "sketch", sketch_board(work.tree if len(work.source.frame) else None, plane, BRUSHES, brush), act
    )
