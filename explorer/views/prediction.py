"""One row's way through a model, and what would change the answer."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.conditions import condition_into
from explorer.engine.forest import Forest
from explorer.engine.slices import Change, Model, members
from explorer.engine.tree import Tree
from explorer.export.wording import count, edge_text, exact, prediction_text, target_text, value_text
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.folding import TALL, folded_note, path_states, readable
from explorer.views.forest_parts import spread_panel
from explorer.views.labels import edge_label, feature_cell
from explorer.views.markup import bold, escaped, name_cell, row, shortened, table


def row_board(model: Model, values: Floats, changes: Sequence[Change]) -> Board:
    tree, x = members(model)[0], values[:, None]
    leaf = int(tree.route(x)[0])
    part, picture = readable(tree, TALL._replace(width=540), leaf)
    drawing = {"svg": picture, "states": path_states(tree, part, leaf), "focus": leaf}
    text = (
        f"{escaped(shortened(tree.schema.target.name, 40))} = "
        f"{bold(target_text(tree, model.estimate(x)[0]), 'best')}"
    )
    if isinstance(model, Forest):
        title, tests = "Its path in the first tree", spread_panel(model, values, "What each tree says")
        text += f", the {'vote' if tree.schema.classes else 'mean'} of {count(len(model.trees), 'tree')}."
    else:
        title, tests = "Its path", _tests(tree, leaf, values)
        text += f", from leaf {leaf:,} and its {count(tree.records['rows'][leaf], 'training row')}"
        text += (
            f", which fit {escaped(shortened(prediction_text(tree, leaf), 90))}."
            if tree.method.leaf == "line"
            else "."
        )
    for flagged, word in ((np.isnan(values), "Missing"), (values < 0, "Never seen in training")):
        names = [
            f.name
            for f, flag in zip(tree.schema.features, flagged, strict=True)
            if flag and (f.grouped or word == "Missing")
        ]
        text += f" {bold(word + ':', 'right')} {escaped(shortened(', '.join(names), 60))}." if names else ""
    panels = {
        "says": sentence(text),
        "tree": panel(title, folded_note(tree, part).strip(), tree=drawing),
        "tests": tests,
        "changes": _changes(tree, changes),
    }
    return board(["says says", "tree tests", "tree changes"], "54fr 46fr", "auto 1fr 1fr", panels)


def _tests(tree: Tree, leaf: int, values: Floats) -> Panel:
    lines = []
    for node in tree.path(leaf)[1:][-200:]:
        condition = condition_into(tree, node)
        value, feature = values[condition.index], condition.feature
        outcome = name_cell(edge_text(condition, 40), edge_label(condition, 28), wraps=True)
        if (cut := condition.above or condition.up_to) and (value <= cut.value) != (value <= cut.short):
            outcome = f"{'>' if condition.above else '≤'} {exact(cut.value)} (the drawing rounds it)"
        if np.isnan(value):
            outcome = bold("as training's gaps did" if feature.gaps else "largest branch", "right")
        elif feature.grouped and value not in condition.codes:
            outcome = bold("new: largest branch", "right")
        name = feature_cell(tree.schema, condition.index)
        lines.append(row([name, name_cell(value_text(feature, value), wraps=True), outcome]))
    return panel(
        "Each test",
        html=table(["Feature", "Value", "Branch"], lines, "ranks") if lines else "A lone root makes no test.",
    )


def _changes(tree: Tree, changes: Sequence[Change]) -> Panel:
    lines = []
    for change in changes[:100]:
        feature = tree.schema.features[change.feature]
        to = f"{change.relation.replace('<=', '≤')} {value_text(feature, change.to)}"
        answer = bold(shortened(target_text(tree, change.prediction), 24))
        lines.append(row([feature_cell(tree.schema, change.feature), name_cell(to, wraps=True), answer]))
    nothing = "No change of a single feature sends this row to a different answer."
    return panel(
        "Nearest changes that alter it",
        html=table(["If", "were", "it would be"], lines, "ranks") if lines else nothing,
    )
