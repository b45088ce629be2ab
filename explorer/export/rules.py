"""A tree as if-then rules, one for each leaf."""

from typing import Any

import pandas as pd

from explorer.engine.conditions import Condition, leaf_rules
from explorer.engine.criteria.linear import FILL, SLOPE
from explorer.engine.scoring import training_losses
from explorer.engine.tree import Tree
from explorer.export.program import one_tree
from explorer.export.wording import (
    clause_text,
    count,
    equation_terms,
    number,
    rule_text,
    target_text,
    value_text,
)


def rules_table(tree: Tree) -> pd.DataFrame:
    """A row a leaf: `leaf`, `rule`, `prediction`, `rows`, `coverage`, `error` and `also`.

    `coverage` is the leaf's share of the training rows, and `error` their mean loss. `also` names
    the values that pass the rule although no training row at its splits had them.
    """
    return pd.DataFrame(_columns(one_tree(tree)))


def to_rules(tree: Tree) -> str:
    """The rules as text, each with its coverage and error."""
    columns, target, method = _columns(one_tree(tree)), tree.schema.target.name, tree.method
    size, trained = count(tree.n_leaves, "rule"), count(tree.records["rows"][0], "training row")
    promise = "Every row, even with missing or unseen values, meets exactly one."
    blocks = [f"{size} for {target}, from {trained}. {promise}{_fills(tree)}"]
    for leaf, rule, prediction, rows, coverage, error, also in zip(*columns.values(), strict=True):
        if method.classifies:
            loss = f"{number(100 * error, 3)}% misclassified"
        else:
            loss = f"mean {method.impurity} {number(error)}"
        blocks.append(
            f"IF {rule}\nTHEN {target} = {prediction}\n"
            f"  Leaf {leaf}: {count(rows, 'row')} ({number(100 * coverage, 3)}%), {loss}."
            + (f"\n  Also passes: {also}." if also else "")
        )
    return "\n\n".join(blocks) + "\n"


def _columns(tree: Tree) -> dict[str, list[Any]]:
    rows = tree.records["rows"][tree.leaves]
    rules, also = _texts([rule for _, rule in leaf_rules(tree)])
    return {
        "leaf": tree.leaves.tolist(),
        "rule": rules,
        "prediction": _predictions(tree),
        "rows": rows.tolist(),
        "coverage": (rows / tree.records["rows"][0]).tolist(),
        "error": (training_losses(tree)[tree.leaves] / rows).tolist(),
        "also": also,
    }


def _texts(rules: list[list[Condition]]) -> tuple[list[str], list[str]]:
    """Each rule's text, and what also passes it. A condition that rules share is worded once."""
    distinct = {id(condition): condition for rule in rules for condition in rule}
    clauses = {key: clause_text(condition) for key, condition in distinct.items()}
    also = {key: _also(condition) for key, condition in distinct.items()}
    texts = [" and ".join([clauses[id(c)] for c in r]) if len(r) > 1 else rule_text(r) for r in rules]
    return texts, ["; ".join([way for c in rule for way in also[id(c)]]) for rule in rules]


def _predictions(tree: Tree) -> list[str]:
    if tree.method.leaf == "line":
        fits = zip(tree.leaves, tree.lines(tree.leaves), strict=True)
        return [" ".join(equation_terms(tree, leaf, line)) for leaf, line in fits]
    return [target_text(tree, value) for value in tree.records["value"][tree.leaves].tolist()]


def _also(condition: Condition) -> list[str]:
    ways = [f"a missing {condition.feature.name}"] if condition.missing and not condition.feature.gaps else []
    if condition.present and condition.refused is not None:
        ways += _others(condition, condition.refused)
    return ways


def _others(condition: Condition, refused: frozenset[int]) -> list[str]:
    """The categories or bins that follow the largest child, told in whichever way is shorter."""
    feature = condition.feature

    def listed(codes: frozenset[int]) -> str:
        return ", ".join(value_text(feature, code) for code in sorted(codes))

    if feature.n_codes - len(refused) - len(condition.codes) > len(refused):
        return [f"any {feature.name}" + (f" except {listed(refused)}" if refused else "")]
    extra = frozenset(range(feature.n_codes)) - refused - condition.codes
    complete = feature.kind != "category" or list(map(type, feature.labels)) == [bool, bool]
    unseen = [] if complete else [f"an unseen {feature.name}"]
    return [f"{feature.name} {listed(extra)}", *unseen] if extra else unseen


def _fills(tree: Tree) -> str:
    if tree.method.leaf != "line":
        return ""
    lines, features = tree.lines(tree.leaves), [tree.schema.features[j] for j in tree.schema.numeric]
    means = [
        f"{feature.name} = {value_text(feature, lines[0, FILL, k])}"
        for k, feature in enumerate(features)
        if lines[:, SLOPE, k].any()
    ]
    return f"\nIn an equation, a missing value counts as the mean: {'; '.join(means)}." if means else ""
