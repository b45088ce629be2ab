"""The panels that several pages show: a tree, and its fit."""

from collections.abc import Sequence

from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.views.board import Control, Panel, menu, panel
from explorer.views.fit import fit_chart
from explorer.views.folding import SMALL, Room, folded_note, readable
from explorer.views.labels import terse_name
from explorer.views.slicing import Slice


def slice_menus(table: Table, features: Sequence[int]) -> list[Control]:
    """Menus for the one or two features that a fit is drawn along."""
    if len(table.varying) < 2:
        return []
    names = {j: terse_name(table.schema, j, 18) for j in table.varying}
    second = features[1] if len(features) == 2 else None
    others = {None: "(none)"} | {j: name for j, name in names.items() if j != features[0]}
    return [
        menu("", "across", names, features[0], help="The feature along the bottom."),
        menu("×", "up", others, second, help="A second feature, up the side."),
    ]


def fit_panel(tree: Tree, features: Sequence[int], controls: Sequence[Control] = ()) -> Panel:
    view = Slice(tree.grown_on.table, features)
    chart, note = fit_chart(tree, view, brief=True)
    return panel("The fit", note, controls, plot=chart, legend=view.key(tree))


def tree_panel(tree: Tree, title: str = "The tree", room: Room = SMALL) -> Panel:
    part, picture = readable(tree, room)
    return panel(title, folded_note(tree, part).strip(), tree={"svg": picture})
