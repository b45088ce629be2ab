"""The numbers that a lesson's text may quote, as {name}. Each comes from the engine."""

from collections.abc import Callable
from string import Formatter

from explorer.engine.sweeping import best_and_simplest
from explorer.export.wording import number, prediction_text
from explorer.ui.validation import validated_path
from explorer.ui.workspace import Workspace
from explorer.views.inspection import Inspection
from explorer.views.terms import loss_text

_NONE = "(none)"


def _look(work: Workspace) -> Inspection:
    node = min(work["node"] or 0, work.tree.n_nodes - 1)
    return work.keep(
        ("look", work.tree_key, node), lambda: Inspection(work.tree, node, work.tree.search(node))
    )


def _of_winner(fact: Callable[[Inspection, int, int], str]) -> Callable[[Workspace], str]:
    return lambda work: fact(_look(work), *winner) if (winner := _look(work).search.winner) else _NONE


def _subtree(work: Workspace, which: str, column: str) -> str:
    _, results = validated_path(work.varied(prune=None))
    if isinstance(results, str):
        return _NONE
    best, simplest = best_and_simplest(results)
    value = results[column].iloc[{"unpruned": 0, "best": best, "simplest": simplest}[which]]
    return f"{value:,}" if column == "leaves" else loss_text(work.method, value)


FACTS: dict[str, Callable[[Workspace], str]] = {
    "rows": lambda work: f"{work.table.n_rows:,}",
    "leaves": lambda work: f"{work.tree.n_leaves:,}",
    "depth": lambda work: f"{work.tree.depth:,}",
    "min_gain": lambda work: number(work.settings.min_gain),
    "min_leaf": lambda work: f"{work.settings.min_leaf:,}",
    "training_error": lambda work: loss_text(work.method, work.scored.training.error),
    "test_error": lambda work: loss_text(work.method, work.scored.test.error),
    "line_test_error": lambda work: loss_text(work.method, work.straight_line.test.error),
    "node_rows": lambda work: f"{len(_look(work).search.rows):,}",
    "node_value": lambda work: prediction_text(work.tree, _look(work).node),
    "node_error": lambda work: number(_look(work).search.error),
    "candidates": lambda work: f"{sum(scan.scan.size for scan in _look(work).search.scans):,}",
    "best_split": _of_winner(lambda look, j, k: look.test(j, k)),
    "best_score": _of_winner(lambda look, j, k: number(look.score(j, k))),
    "best_gain": _of_winner(lambda look, j, k: number(look.gain(j, k))),
    "unpruned_cv_error": lambda work: _subtree(work, "unpruned", "cv_error"),
    "best_cv_error": lambda work: _subtree(work, "best", "cv_error"),
    "best_leaves": lambda work: _subtree(work, "best", "leaves"),
    "simplest_leaves": lambda work: _subtree(work, "simplest", "leaves"),
    "trees": lambda work: f"{len(work.forest.trees):,}",
    "oob_error": lambda work: loss_text(work.method, work.forest.oob_error),
    "forest_test_error": lambda work: (
        loss_text(work.method, work.forest.errors_on(work.test)[-1]) if work.test.n_rows else _NONE
    ),
}


def filled(text: str, work: Workspace) -> list[tuple[str, str]]:
    """The text as pieces, each with the fact that follows it."""
    return [(words, FACTS[name](work) if name else "") for words, name, _, _ in Formatter().parse(text)]
