"""One row's way through a model, and what would change the answer."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.conditions import Condition, condition_into
from explorer.engine.forest import Forest
from explorer.engine.slices import Change, Model, members
from explorer.engine.table import Schema
from explorer.engine.tree import Tree
from explorer.export.wording import count, edge_text, exact, prediction_text, target_text, value_text
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.folding import TALL, folded_note, path_states, readable
from explorer.views.forest_parts import spread_panel
from explorer.views.labels import edge_label, feature_cell
from explorer.views.markup import bold, escaped, name_cell, row, shortened, table

_MOST_TESTS, _MOST_CHANGES = 200, 100


def row_board(model: Model, values: Floats, changes: Sequence[Change]) -> Board:
    tree = members(model)[0]
    leaf = int(tree.route(values[:, None])[0])
    part, picture = readable(tree, TALL._replace(width=540), leaf)
    drawing = {"svg": picture, "states": path_states(tree, part, leaf), "focus": leaf}
    if isinstance(model, Forest):
        title, tests = "Its path in the first tree", spread_panel(model, values, "What each tree says")
    else:
        title, tests = "Its path", _tests(tree, leaf, values)
    text = _answer(model, leaf, values) + _oddities(tree.schema, values)
    panels = {
        "says": sentence(text),
        "tree": panel(title, folded_note(tree, part).strip(), tree=drawing),
        "tests": tests,
        "changes": _changes(tree, changes),
    }
    return board(["says says", "tree tests", "tree changes"], "54fr 46fr", "auto 1fr 1fr", panels)


def _answer(model: Model, leaf: int, values: Floats) -> str:
    tree, name = members(model)[0], escaped(shortened(model.schema.target.name, 40))
    text = f"{name} = {bold(target_text(tree, model.estimate(values[:, None])[0]), 'best')}"
    if isinstance(model, Forest):
        return (
            f"{text}, the {'vote' if tree.schema.classes else 'mean'} of {count(len(model.trees), 'tree')}."
        )
    text += f", from leaf {leaf:,} and its {count(tree.records['rows'][leaf], 'training row')}"
    if tree.method.leaf == "line":
        text += f", which fit {escaped(shortened(prediction_text(tree, leaf), 90))}"
    return f"{text}."


def _oddities(schema: Schema, values: Floats) -> str:
    """The features for which the row has no value, or a new one."""
    pairs = list(zip(schema.features, values, strict=True))
    odd = {
        "Missing:": [feature.name for feature, value in pairs if np.isnan(value)],
        "Never seen in training:": [
            feature.name for feature, value in pairs if feature.grouped and value < 0
        ],
    }
    return "".join(
        f" {bold(word, 'right')} {escaped(shortened(', '.join(names), 60))}."
        for word, names in odd.items()
        if names
    )


def _tests(tree: Tree, leaf: int, values: Floats) -> Panel:
    lines = []
    for node in tree.path(leaf)[1:][-_MOST_TESTS:]:
        condition = condition_into(tree, node)
        name, value = feature_cell(tree.schema, condition.index), values[condition.index]
        shown = name_cell(value_text(condition.feature, value), wraps=True)
        lines.append(row([name, shown, _branch(condition, value)]))
    html = table(["Feature", "Value", "Branch"], lines, "ranks") if lines else "A lone root makes no test."
    return panel("Each test", html=html)


def _branch(condition: Condition, value: float) -> str:
    """Why a value took the branch that has this condition."""
    if np.isnan(value):
        return bold("as training's gaps did" if condition.feature.gaps else "largest branch", "right")
    if condition.feature.grouped and value not in condition.codes:
        return bold("new: largest branch", "right")
    if (cut := condition.above or condition.up_to) and (value <= cut.value) != (value <= cut.short):
        return f"{'>' if condition.above else '≤'} {exact(cut.value)} (the drawing rounds it)"
    return name_cell(edge_text(condition, 40), edge_label(condition, 28), wraps=True)


def _changes(tree: Tree, changes: Sequence[Change]) -> Panel:
    lines = []
    for change in changes[:_MOST_CHANGES]:
        feature = tree.schema.features[change.feature]
        to = f"{change.relation.replace('<=', '≤')} {value_text(feature, change.to)}"
        answer = bold(shortened(target_text(tree, change.prediction), 24))
        lines.append(row([feature_cell(tree.schema, change.feature), name_cell(to, wraps=True), answer]))
    nothing = "No change of a single feature sends this row to a different answer."
    html = table(["If", "were", "it would be"], lines, "ranks") if lines else nothing
    return panel("Nearest changes that alter it", html=html)
