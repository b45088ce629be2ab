"""A tree as the nested dict that Harrington's Machine Learning in Action prints."""

from typing import Any

import numpy as np

from explorer.engine.conditions import Condition, branches
from explorer.engine.criteria.linear import CENTRE, SLOPE
from explorer.engine.tree import Tree
from explorer.export.program import one_tree
from explorer.export.wording import date, exact, value_text

_DEEPEST_INDENT = 40


def to_textbook(tree: Tree) -> Any:
    """Regression: {"spInd", "spVal", "left", "right"}, where left is x > spVal, as in the book.

    Classes: {feature: {value: subtree or class}}. A tree of one leaf is that leaf's value.
    """
    built = dict(zip(one_tree(tree).leaves.tolist(), _leaves(tree), strict=True))
    split = _class_split if tree.method.classifies else _regression_split
    for node in np.flatnonzero(tree.records["children"])[::-1].tolist():
        built[node] = split(branches(tree, node), [built.pop(child) for child in tree.children(node)])
    return built[0]


def textbook_text(tree: Tree) -> str:
    """`to_textbook` laid out as a Python literal, at depths where repr and json.dumps give up."""
    lines: list[str] = []
    waiting = [(0, "", to_textbook(tree), "")]  # depth, the text before a value, the value, the text after
    while waiting:
        depth, before, value, after = waiting.pop()
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if isinstance(value, dict) and any(isinstance(inner, dict) for inner in value.values()):
            lines.append(f"{indent}{before}{{")
            waiting.append((depth, "}", None, after))
            waiting += [(depth + 1, f"{key!r}: ", inner, ",") for key, inner in reversed(value.items())]
        else:
            lines.append(f"{indent}{before}{'' if before == '}' else repr(value)}{after}")
    return "\n".join(lines) + "\n"


def _leaves(tree: Tree) -> list[Any]:
    values = tree.records["value"][tree.leaves]
    if tree.schema.classes:
        return [tree.schema.classes[int(code)] for code in values]
    if tree.method.leaf != "line":
        return values.tolist()
    lines, slopes = tree.lines(tree.leaves), np.zeros((len(values), len(tree.schema.features)))
    slopes[:, tree.schema.numeric] = lines[:, SLOPE]
    return np.column_stack([values - (lines[:, SLOPE] * lines[:, CENTRE]).sum(axis=1), slopes]).tolist()


def _regression_split(conditions: list[Condition], subtrees: list[Any]) -> dict[str, Any]:
    right, left = conditions
    feature = left.feature
    split: dict[str, Any] = {"spInd": left.index, "spVal": None}
    if feature.kind == "category":
        split["spVal"] = [feature.labels[code] for code in sorted(left.codes)]
        split["rightVal"] = [feature.labels[code] for code in sorted(right.codes)]
        split["other"] = "right" if left.refused is None else "left"
    elif left.above:
        split["spVal"] = date(left.above.value) if feature.kind == "date" else left.above.value
    if feature.gaps:
        split["missing"] = "left" if left.missing else "right"
    return split | {"left": subtrees[1], "right": subtrees[0]}


def _class_split(conditions: list[Condition], subtrees: list[Any]) -> dict[str, Any]:
    below: dict[str, Any] = {}
    for condition, subtree in zip(conditions, subtrees, strict=True):
        key = _key(condition)
        while key in below:  # such as a category named "missing" beside the missing values
            key = f"({key})"
        below[key] = subtree
    return {conditions[0].feature.name: below}


def _key(condition: Condition) -> str:
    feature, bound = condition.feature, condition.above or condition.up_to
    if feature.grouped:
        texts = [_category(condition, code) for code in sorted(condition.codes)]
        ways = [", ".join(texts)] if texts else []
    elif bound:
        text = date(bound.value) if feature.kind == "date" else exact(bound.value)
        ways = [(">" if condition.above else "<=") + text]
    else:
        ways = ["not missing"] if condition.present else []
    return " or ".join([*ways, "missing"] if condition.missing and feature.gaps else ways)


def _category(condition: Condition, code: int) -> str:
    feature = condition.feature
    text = value_text(feature, code)
    if feature.edges is not None:
        return text.replace("≤ ", "<=").replace("> ", ">")
    return text.lower() if isinstance(feature.labels[code], bool) else text
