"""The tree page's board: the finished tree beside its fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer import limits
from explorer.engine.conditions import rule_for
from explorer.engine.scoring import Score
from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.export.wording import count, prediction_text, rule_text, value_text
from explorer.views.accuracy import agreement, importance_table
from explorer.views.board import Board, Control, Panel, board, button, menu, panel, sentence
from explorer.views.drawing import Outline
from explorer.views.fit import fit_chart, trace_of
from explorer.views.folding import BRANCHES, SMALL, TALL, Room, folded_note, path_states, readable
from explorer.views.labels import terse_name
from explorer.views.markup import bold, escaped, figures, shortened, swatch
from explorer.views.palette import OTHER
from explorer.views.slicing import Slice
from explorer.views.surface import surface_chart
from explorer.views.terms import loss_name, loss_text


@dataclass(frozen=True)
class Scored:
    """A model's scores on the training rows and on the test rows, of which there may be none."""

    tree: Tree
    training: Score
    test: Score

    def errors(self) -> list[tuple[str, str]]:
        scores = {"Training error": self.training, "Test error": self.test}
        return [
            (name, loss_text(self.tree.method, score.error)) for name, score in scores.items() if score.rows
        ]

    def summary(self) -> str:
        errors = ", ".join(f"{name.lower()} {text}" for name, text in self.errors())
        return f"{count(self.tree.n_leaves, 'leaf', 'leaves')}, {errors}"


@dataclass(frozen=True)
class Viewpoint:
    """What the user has asked to see."""

    features: Sequence[int]
    node: int | None = None
    folds: Mapping[int, int] = field(default_factory=dict)
    solid: bool = False  # the 3-D surface
    straight: Scored | None = None  # one least-squares line to overlay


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


def fit_panel(
    tree: Tree,
    features: Sequence[int],
    node: int | None = None,
    controls: Sequence[Control] = (),
    brief: bool = False,
) -> Panel:
    view = Slice(tree.grown_on.table, features, None if node is None else tree.rows(node))
    chart, note = fit_chart(tree, view, node, brief)
    return panel("The fit", note, controls, plot=chart, legend=view.key(tree))


def tree_panel(tree: Tree, title: str = "The tree", room: Room = SMALL) -> Panel:
    part, picture = readable(tree, room)
    return panel(title, folded_note(tree, part).strip(), tree={"svg": picture})


def overview_board(scored: Scored, test: Table, seen: Viewpoint) -> tuple[Board, Outline]:
    tree, table = scored.tree, scored.tree.grown_on.table
    part, picture = readable(tree, TALL, 0, seen.folds)
    node = seen.node
    if node is not None and node not in part.nodes:
        part, picture = readable(tree, TALL, node, seen.folds)
    drawing = {
        "svg": picture,
        "action": "select",
        "focus": node,
        "states": {} if node is None else path_states(tree, part, node),
    }
    note = "Click a node to light its rows. Drag to pan, scroll to zoom." + folded_note(tree, part)
    note += " ID3 has put numbers in quantile bins." * any(f.edges is not None for f in tree.schema.features)
    size = [("Leaves", f"{tree.n_leaves:,}"), ("Depth", f"{tree.depth:,}"), *scored.errors()]
    held = "" if test.n_rows else "; no rows are held out"
    panels = {
        "figures": panel(
            html=figures(size) + f'<span class="muted">{loss_name(tree.method)}{held}</span>', bare=True
        ),
        "tree": panel("The tree", note, _fold_controls(tree, part, node), tree=drawing),
        "fit": _fit(scored, seen),
        "rule": sentence(_rule(tree, node)),
    }
    below = []
    if len(table.varying) > 2 or tree.schema.classes:
        below.append("agreement")
        panels["agreement"] = agreement(
            *((test, scored.test, True) if test.n_rows else (table, scored.training, False))
        )
    if len(table.varying) > 1:
        below.append("importance")
        panels["importance"] = panel(
            "Importance",
            "Share of the total gain.",
            html=importance_table(tree.schema, {"": tree.importance}),
        )
    lower = [f"tree {below[0]} {below[-1]}"] if below else []
    rows = f"auto 1fr {'minmax(0, 33%)' if 'agreement' in below else 'auto' if below else ''} auto"
    areas = ["figures figures figures", "tree fit fit", *lower, "rule rule rule"]
    return board(areas, "50fr 27fr 23fr", rows, panels), part


def _fold_controls(tree: Tree, part: Outline, node: int | None) -> list[Control]:
    if node is None or not tree.children(node):
        return []
    if node in part.opened:
        return [button("Fold", "fold", [node, 0], help="Hide everything below this node.")]
    return [button("Unfold", "fold", [node, BRANCHES], help="Show this node's children.")]


def _fit(scored: Scored, seen: Viewpoint) -> Panel:
    tree, table = scored.tree, scored.tree.grown_on.table
    controls = slice_menus(table, seen.features)
    if not tree.schema.classes:
        if len(seen.features) == 2:
            controls.append(
                button("3-D", "solid", not seen.solid, on=seen.solid, help="Show the fit as a surface.")
            )
        on = seen.straight is not None
        if len(tree.schema.numeric) <= limits.MODEL_FEATURES:
            controls.append(
                button("One line", "straight", not on, on=on, help="Compare with one least-squares line.")
            )
    drawn, view = fit_panel(tree, seen.features, seen.node, controls), Slice(table, seen.features)
    if seen.solid and len(seen.features) == 2 and not tree.schema.classes:
        drawn["plot"], drawn["note"] = surface_chart(
            tree, view, seen.straight.tree if seen.straight else None
        )
    if seen.straight:
        if len(seen.features) == 1:
            lit = Slice(table, seen.features, None if seen.node is None else tree.rows(seen.node))
            drawn["plot"]["data"].append(trace_of(seen.straight.tree, lit, OTHER, 3))
        errors = ", ".join(f"{name.lower()} {text}" for name, text in seen.straight.errors())
        drawn["legend"] += swatch(OTHER, "One line:") + f"{errors}"
    return drawn


def _rule(tree: Tree, node: int | None) -> str:
    if node is None:
        return (
            f"Each path from the top is a rule that predicts {bold(shortened(tree.schema.target.name, 40))}. "
            "Click a node to read its rule."
        )
    rule, rows = rule_text(rule_for(tree, node), 8), count(tree.records["rows"][node], "row")
    mix = ""
    if tree.schema.classes:
        counts = tree.class_counts[node]
        top = [code for code in np.argsort(-counts, kind="stable")[:4] if counts[code]]
        mix = ": " + ", ".join(
            f"{counts[c] / counts.sum():.0%} {value_text(tree.schema.target, c)}" for c in top
        )
    start = f"If {bold(rule, 'best')}, then" if node else "With no test at all,"
    return (
        f"{start} {escaped(tree.schema.target.name)} = "
        f"{bold(prediction_text(tree, node))} ({rows}{escaped(mix)})."
    )
