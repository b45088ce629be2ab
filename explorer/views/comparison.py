"""Two trees side by side: A, which is pinned, and B, which is current."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from explorer.engine.comparing import differing_splits
from explorer.engine.compiled import Flags
from explorer.engine.tree import Tree
from explorer.export.wording import count, label, number, target_text
from explorer.views.board import Board, Panel, board, button, panel, sentence
from explorer.views.fit import trace_of
from explorer.views.folding import SMALL, folded_note, readable
from explorer.views.markup import bold, escaped, row, shortened, swatch, table
from explorer.views.overview import Scored
from explorer.views.palette import INK
from explorer.views.panels import fit_panel, slice_menus
from explorer.views.slicing import Slice
from explorer.views.terms import terms

_LISTED = 50


def _settings_text(tree: Tree) -> str:
    settings = tree.settings
    parts = [
        terms(tree.method).title.removesuffix(" (CART)"),
        f"tolS {number(settings.min_gain)}",
        f"tolN {settings.min_leaf}",
    ]
    parts += [f"depth {settings.max_depth}"] * (settings.max_depth is not None)
    return ", ".join(parts + [f"{settings.max_leaves} leaves"] * (settings.max_leaves is not None))


def comparison_board(
    a: Scored,
    b: Scored,
    features: Sequence[int],
    moved: pd.DataFrame,
    rows: int,
    pinned: bool,
    folds: Mapping[str, dict[int, int]],
) -> Board:
    differs = differing_splits(a.tree, b.tree)
    pin, help = "Pin B as A" if pinned else "Pin as A", "Keep the current tree to compare with."
    controls = [
        button(pin, "pin", on=None if pinned else True, help=help),
        button("Depth 2 against 5", "example", help="The classic comparison, on the noisy sine."),
    ]
    if pinned:
        text = f"{bold('A:')} {a.summary()}.<br>{bold('B:')} {b.summary()}."
    else:
        text = "Pin the current tree as A. Then change anything, here or on another page, and see what moved."
    panels = {
        "a": _marked(a.tree, "A", differs[0], folds["A"]),
        "b": _marked(b.tree, "B", differs[1], folds["B"]),
        "fits": _fits(a.tree, b.tree, features),
        "moved": _moved(moved, rows, b.tree),
        "says": sentence(text, controls),
    }
    areas = ["a a b b", "fits fits fits moved", "says says says says"]
    return board(areas, "1fr 1fr 0.7fr 1.3fr", "1fr 1fr auto", panels)


def _marked(tree: Tree, name: str, differs: Flags, folds: dict[int, int]) -> Panel:
    part, picture = readable(tree, SMALL, 0, folds)
    states = {node: "marked" for node in part.nodes if differs[node]}
    note = "The other tree makes every one of these splits."
    if differs.any():
        note = f"Outlined: {count(differs.sum(), 'split')} that the other tree lacks."
    note += " Click to unfold." * bool(folded_note(tree, part))
    drawing = {"svg": picture, "states": states, "action": name}
    return panel(f"{name}: {_settings_text(tree)}", note, tree=drawing)


def _fits(a: Tree, b: Tree, features: Sequence[int]) -> Panel:
    """B's fit, with A's laid over it wherever A knows the same features."""
    ours, theirs = b.grown_on.table, a.grown_on.table
    drawn: Panel = fit_panel(b, features, slice_menus(ours, features)) | {"title": "Both fits"}
    alike = {(f.name, f.labels, f.edges): j for j, f in enumerate(theirs.schema.features)}
    places = [alike.get((f.name, f.labels, f.edges)) for f in ours.schema.features]
    along = [j for j in (places[j] for j in features) if j is not None]
    if len(along) < len(features) or bool(a.schema.classes) != bool(b.schema.classes):
        return drawn | {"note": "Only B is drawn: A does not treat these columns in the same way."}
    held = np.array(theirs.typical)
    for j, place in enumerate(places):
        if place is not None:
            held[place] = ours.typical[j]
    view = Slice(theirs, along, fixed=held)
    drawn["plot"]["data"].append(trace_of(a, view, INK, 2))
    legend = swatch(INK, "A's fit" if view.as_curve(a) else "A's borders")
    legend += '<span class="key">B in its leaves\' colours</span>'
    return drawn | {"legend": legend + drawn["legend"]}


def _moved(moved: pd.DataFrame, rows: int, tree: Tree) -> Panel:
    def text(value: object) -> str:
        if isinstance(value, float) and not tree.schema.classes:
            return escaped(target_text(tree, value))
        return escaped(shortened(label(value), 16))

    listed = moved.head(_LISTED).itertuples()
    lines = (row([f"{place + 1:,}", *map(text, values)]) for place, *values in listed)
    note = f"{len(moved):,} of {count(rows, 'row')} moved."
    note += f" The first {_LISTED} are listed." * (len(moved) > _LISTED)
    return panel("Predictions that moved", note, html=table(["Row", *moved.columns], lines, "numbers"))
