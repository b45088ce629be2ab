"""The tree page's board: the finished tree beside its fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from explorer import limits
from explorer.engine.conditions import rule_for
from explorer.engine.scoring import Score
from explorer.engine.table import Table
from explorer.engine.tallies import class_shares
from explorer.engine.tree import Tree
from explorer.export.wording import count, prediction_text, rule_text, value_text
from explorer.views.accuracy import agreement, importance_table
from explorer.views.board import Board, Control, Panel, board, button, panel, sentence
from explorer.views.drawing import Outline
from explorer.views.fit import fit_chart, trace_of
from explorer.views.folding import BRANCHES, TALL, folded_note, path_states, readable
from explorer.views.markup import bold, escaped, figures, shortened, swatch
from explorer.views.palette import OTHER
from explorer.views.panels import slice_menus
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
        method, scores = self.tree.method, {"Training error": self.training, "Test error": self.test}
        return [(name, loss_text(method, score.error)) for name, score in scores.items() if score.rows]

    def errors_text(self) -> str:
        return ", ".join(f"{name.lower()} {text}" for name, text in self.errors())

    def summary(self) -> str:
        return f"{count(self.tree.n_leaves, 'leaf', 'leaves')}, {self.errors_text()}"


@dataclass(frozen=True)
class Viewpoint:
    """What the user has asked to see."""

    features: Sequence[int]
    node: int | None = None
    folds: Mapping[int, int] = field(default_factory=dict)
    solid: bool = False  # the 3-D surface
    straight: Scored | None = None  # one least-squares line to overlay


def overview_board(scored: Scored, test: Table, seen: Viewpoint) -> tuple[Board, Outline]:
    tree = scored.tree
    size = [("Leaves", f"{tree.n_leaves:,}"), ("Depth", f"{tree.depth:,}"), *scored.errors()]
    unit = loss_name(tree.method) + "; no rows are held out" * (not test.n_rows)
    (drawn, part), below = _tree(tree, seen), _judgements(scored, test)
    panels = {
        "figures": panel(html=f'{figures(size)}<span class="muted">{unit}</span>', bare=True),
        "tree": drawn,
        "fit": _fit(scored, seen),
        "rule": sentence(_rule(tree, seen.node)),
    }
    areas, rows = ["figures figures figures", "tree fit fit"], ["auto", "1fr"]
    if names := list(below):
        areas.append(f"tree {names[0]} {names[-1]}")
        rows.append("minmax(0, 33%)" if "agreement" in below else "auto")
    return board(
        [*areas, "rule rule rule"], "50fr 27fr 23fr", " ".join([*rows, "auto"]), panels | below
    ), part


def _tree(tree: Tree, seen: Viewpoint) -> tuple[Panel, Outline]:
    node, (part, picture) = seen.node, readable(tree, TALL, 0, seen.folds)
    if node is not None and node not in part.nodes:
        part, picture = readable(tree, TALL, node, seen.folds)
    states = {} if node is None else path_states(tree, part, node)
    drawing = {"svg": picture, "action": "select", "focus": node, "states": states}
    note = "Click a node to light its rows. Drag to pan, scroll to zoom." + folded_note(tree, part)
    note += " ID3 has put numbers in quantile bins." * any(f.edges is not None for f in tree.schema.features)
    return panel("The tree", note, _fold_controls(tree, part, node), tree=drawing), part


def _judgements(scored: Scored, test: Table) -> dict[str, Panel]:
    """The panels under the fit, where they say more than it does."""
    tree, table, panels = scored.tree, scored.tree.grown_on.table, {}
    if len(table.varying) > 2 or tree.schema.classes:
        rows, score = (test, scored.test) if test.n_rows else (table, scored.training)
        panels["agreement"] = agreement(rows, score, held_out=rows is test)
    if len(table.varying) > 1:
        weights = importance_table(tree.schema, {"": tree.importance})
        panels["importance"] = panel("Importance", "Share of the total gain.", html=weights)
    return panels


def _fold_controls(tree: Tree, part: Outline, node: int | None) -> list[Control]:
    if node is None or not tree.children(node):
        return []
    if node in part.opened:
        return [button("Fold", "fold", [node, 0], help="Hide everything below this node.")]
    return [button("Unfold", "fold", [node, BRANCHES], help="Show this node's children.")]


def _fit(scored: Scored, seen: Viewpoint) -> Panel:
    tree, table, straight = scored.tree, scored.tree.grown_on.table, seen.straight
    controls = slice_menus(table, seen.features) + _fit_toggles(tree, seen)
    view = Slice(table, seen.features, None if seen.node is None else tree.rows(seen.node))
    if seen.solid and len(seen.features) == 2 and not tree.schema.classes:
        chart, note = surface_chart(tree, Slice(table, seen.features), straight.tree if straight else None)
    else:
        chart, note = fit_chart(tree, view, seen.node)
    if straight and len(seen.features) == 1:
        chart["data"].append(trace_of(straight.tree, view, OTHER, 3))
    legend = view.key(tree) + (swatch(OTHER, "One line:") + straight.errors_text() if straight else "")
    return panel("The fit", note, controls, plot=chart, legend=legend)


def _fit_toggles(tree: Tree, seen: Viewpoint) -> list[Control]:
    toggles, solid, line = list[Control](), seen.solid, seen.straight is not None
    if tree.schema.classes:
        return toggles
    if len(seen.features) == 2:
        toggles.append(button("3-D", "solid", not solid, on=solid, help="Show the fit as a surface."))
    if len(tree.schema.numeric) <= limits.MODEL_FEATURES:
        help = "Compare with one least-squares line."
        toggles.append(button("One line", "straight", not line, on=line, help=help))
    return toggles


def _rule(tree: Tree, node: int | None) -> str:
    target = tree.schema.target
    if node is None:
        name = bold(shortened(target.name, 40))
        return f"Each path from the top is a rule that predicts {name}. Click a node to read its rule."
    rows = count(tree.records["rows"][node], "row")
    if tree.schema.classes:
        largest = list(class_shares(tree, node).items())[:4]
        rows += ": " + ", ".join(f"{share:.0%} {value_text(target, code)}" for code, share in largest)
    start = f"If {bold(rule_text(rule_for(tree, node), 8), 'best')}, then" if node else "With no test at all,"
    return f"{start} {escaped(target.name)} = {bold(prediction_text(tree, node))} ({escaped(rows)})."
