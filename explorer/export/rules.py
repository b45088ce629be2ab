"""A tree as if-then rules, one for each leaf."""

import pandas as pd

from explorer.engine.conditions import Condition, leaf_rules
from explorer.engine.criteria.linear import FILL, SLOPE
from explorer.engine.scoring import training_losses
from explorer.engine.tree import Tree
from explorer.export.program import one_tree
from explorer.export.wording import count, equation_terms, number, rule_text, target_text, value_text


def rules_table(tree: Tree) -> pd.DataFrame:
    """A row a leaf: `leaf`, `rule`, `prediction`, `rows`, `coverage`, `error` and `also`.

    `coverage` is the leaf's share of the training rows, and `error` their mean loss. `also` names
    the values that pass the rule although no training row at its splits had them.
    """
    leaves = one_tree(tree).leaves
    rows = tree.records["rows"][leaves]
    texts = [(rule_text(rule), _also(rule)) for _, rule in leaf_rules(tree)]
    if tree.method.leaf == "line":
        fits = zip(leaves, tree.lines(leaves), strict=True)
        predictions = [" ".join(equation_terms(tree, leaf, line)) for leaf, line in fits]
    else:
        predictions = [target_text(tree, value) for value in tree.records["value"][leaves].tolist()]
    columns = {
        "leaf": leaves,
        "rule": [rule for rule, _ in texts],
        "prediction": predictions,
        "rows": rows,
        "coverage": rows / tree.records["rows"][0],
        "error": training_losses(tree)[leaves] / rows,
        "also": [also for _, also in texts],
    }
    return pd.DataFrame(columns)


def to_rules(tree: Tree) -> str:
    """The rules as text, each with its coverage and error."""
    table, target = rules_table(tree), tree.schema.target.name
    blocks = [
        f"{count(len(table), 'rule')} for {target}, from {count(tree.records['rows'][0], 'training row')}. "
        "Every row, even with missing or unseen values, meets exactly one." + _fills(tree)
    ]
    for leaf, rule, prediction, rows, coverage, error, also in table.itertuples(index=False):
        loss = (
            f"{number(100 * error, 3)}% misclassified"
            if tree.method.classifies
            else f"mean {tree.method.impurity} {number(error)}"
        )
        blocks.append(
            f"IF {rule}\nTHEN {target} = {prediction}\n"
            f"  Leaf {leaf}: {count(rows, 'row')} ({number(100 * coverage, 3)}%), {loss}."
            + (f"\n  Also passes: {also}." if also else "")
        )
    return "\n\n".join(blocks) + "\n"


def _also(rule: list[Condition]) -> str:
    ways = []
    for condition in rule:
        if condition.missing and not condition.feature.gaps:
            ways.append(f"a missing {condition.feature.name}")
        if condition.present and condition.refused is not None:
            ways += _others(condition, condition.refused)
    return "; ".join(ways)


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
