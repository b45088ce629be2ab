"""What the pruning boards share: the tree with its pruned parts faint, and the layout round it."""

from collections.abc import Mapping

from explorer.engine.compiled import Flags
from explorer.engine.stages import Stage
from explorer.engine.tree import Tree
from explorer.views.board import Board, Control, Panel, board, button, panel
from explorer.views.boxes import COLLAPSED
from explorer.views.folding import WIDE, Notes, folded_note, readable


def overgrow(tree: Tree) -> list[Control]:
    """A button that lifts the stopping rules, if there are any to lift."""
    settings, loose = tree.settings, {"min_gain": 0.0, "max_depth": None, "max_leaves": None, "prune": None}
    if not settings.min_gain and settings.max_depth is None and settings.max_leaves is None:
        return []
    help = "Lift tolS and the limits on depth and leaves, to have more to prune."
    return [button("Overgrow first", "adopt", loose, help=help)]


def ghosted(tree: Tree, stage: Stage, lit: Flags, notes: Notes, note: str) -> Panel:
    """The unpruned tree round the first of the `lit` splits, which are outlined."""

    def note_of(node: int) -> str:
        return " " if not stage.alive[node] else COLLAPSED if stage.gone[node] else notes.of(node)

    focus = int(lit.argmax())
    part, picture = readable(tree, WIDE, focus, notes=notes._replace(of=note_of))
    states = {
        node: "ghost" if not stage.alive[node] else "marked" if lit[node] else "" for node in part.nodes
    }
    drawing = {"svg": picture, "states": states, "focus": focus}
    return panel("The tree", note + folded_note(tree, part), tree=drawing)


def stage_board(tree: Tree, panels: Mapping[str, Panel], heading: str) -> Board:
    areas = ["tree side", "tree fit", "says says"]
    return board(areas, "56fr 44fr", "1fr 1fr auto", panels, heading=heading, tools=overgrow(tree))
