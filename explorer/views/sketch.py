"""Drawing your own data: a fit that can be painted on, beside its tree."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.views.board import Board, board, button, panel
from explorer.views.charts import axis, dots, figure
from explorer.views.fit import fit_chart
from explorer.views.folding import TALL
from explorer.views.palette import INK, class_colour
from explorer.views.panels import tree_panel
from explorer.views.pointer import pointer
from explorer.views.slicing import Slice

_PAGE = [-0.1, 10.1]


def sketch_board(tree: Tree | None, plane: bool, brushes: Sequence[str], brush: int) -> Board:
    """`tree` is None while nothing is drawn."""
    names, chart, colour = ("x1", "x2") if plane else ("x", "y"), figure([dots([], [], INK)]), INK
    legend = ""
    if tree:
        table = tree.grown_on.table
        # Two rows that are not shown make the fit cover the page.
        corners = np.array([[0.2, 9.8]] * len(table.x))
        page = Table(table.schema, np.hstack([table.x, corners]), np.append(table.y, table.y[:1].repeat(2)))
        view = Slice(page, range(len(table.x)), only=np.arange(table.n_rows))
        chart, legend = fit_chart(tree, view)[0], view.key(tree) if plane else ""
    if plane:
        known = tree.schema.classes if tree else ()
        colour = class_colour(known.index(brushes[brush])) if brushes[brush] in known else INK
    chart["layout"] |= {"xaxis": axis(names[0], range=_PAGE), "yaxis": axis(names[1], range=_PAGE)}
    chart["pointer"] = pointer(None, 0, [], action="paint", paint=colour)
    controls = [
        button(f"Class {name}", "brush", k, on=k == brush, help="Paint this class.")
        for k, name in enumerate(brushes)
        if plane
    ]
    controls += [
        button("Undo", "undo", help="Take back the last stroke."),
        button("Clear", "clear", help="Remove every point."),
    ]
    note = "Click to add a point, or drag to paint many."
    empty = panel("The tree", html="Add a point, and a tree appears.")
    panels = {
        "page": panel("Your points", note, controls, plot=chart, legend=legend),
        "tree": tree_panel(tree, room=TALL._replace(width=560)) if tree else empty,
    }
    return board(["page tree"], "56fr 44fr", "1fr", panels)
