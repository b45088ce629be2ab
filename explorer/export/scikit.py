"""The scikit-learn estimator that grows the same model, or the reasons why there is none."""

import numpy as np

from explorer.engine.forest import Forest
from explorer.engine.nodes import Stop
from explorer.engine.tree import Tree
from explorer.export.recipe import Pruning, checked_pruning, keywords

_NO_COUNTERPART = {
    "linear": "its leaves are constants, never linear models",
    "id3": "its splits are binary, never a branch for each value",
    "c45": "it has neither gain ratio nor a branch for each value",
}
_CATEGORIES = "it cannot split categories such as {!r}, and one-hot columns give another tree"
_WEIGHTED_GAIN = "its min_impurity_decrease is weighted by the node's share of the rows, and min_gain is not"


def to_sklearn(model: Tree | Forest, *, pruning: Pruning = None) -> str:
    """Python that leaves the equivalent unfitted estimator in `model`, or a comment on why there is none."""
    forest, settings = isinstance(model, Forest), model.settings
    tree = model.trees[0] if isinstance(model, Forest) else model
    rule, level = checked_pruning(None if forest else pruning)
    if reasons := _obstacles(tree, rule):
        return "".join(f"# scikit-learn has no equivalent: {reason}.\n" for reason in reasons)
    rows, stump = int(tree.records["rows"][0]), settings.max_depth == 0 or settings.max_leaves == 1
    arguments = {
        "criterion": settings.method,
        "min_samples_leaf": settings.min_leaf if settings.min_leaf > 1 else None,
        "min_samples_split": rows + 1 if stump else None,  # it refuses a depth of 0 and a single leaf
        "min_impurity_decrease": settings.min_gain / rows or None,
        "max_depth": None if stump else settings.max_depth,
        "max_leaf_nodes": None if stump else settings.max_leaves,
        "ccp_alpha": level / rows or None,
        "random_state": 0,
    }
    notes = ["scikit-learn rounds features to float32, and breaks ties at random."]
    if settings.cut != "midpoint":
        notes.append("Its thresholds lie midway between values, as with cut='midpoint'.")
    if any(feature.kind == "date" for feature in model.schema.features):
        notes.append("Give it dates as numbers, such as days since the first.")
    if isinstance(model, Forest):
        arguments = {"n_estimators": len(model.trees), "max_features": model.max_features} | arguments
        notes.append("It draws other samples, and counts a row drawn twice as one in min_samples_leaf.")
    module, family = ("ensemble", "RandomForest") if forest else ("tree", "DecisionTree")
    name = family + ("Classifier" if model.method.classifies else "Regressor")
    given = keywords({key: value for key, value in arguments.items() if value is not None})
    lines = [f"from sklearn.{module} import {name}", "", *(f"# {note}" for note in notes)]
    return "\n".join([*lines, f"model = {name}({given})", ""])


def _obstacles(tree: Tree, pruned_by: str) -> list[str]:
    if tree.settings.method in _NO_COUNTERPART:
        return [_NO_COUNTERPART[tree.settings.method]]
    reasons, stops = [], tree.records["stop"]
    if names := [feature.name for feature in tree.schema.features if feature.grouped]:
        reasons.append(_CATEGORIES.format(names[0]))
    if tree.method.classifies and tree.settings.min_gain:
        reasons.append(_WEIGHTED_GAIN)
    if np.isin(stops, [Stop.FORCED, Stop.BY_HAND]).any():
        reasons.append("this tree was shaped by hand")
    if pruned_by not in ("", "alpha"):
        reasons.append("it prunes only by cost-complexity")
    elif not pruned_by and (stops == Stop.PRUNED).any():
        reasons.append("this tree was pruned; if by cost-complexity, set ccp_alpha = alpha / rows")
    return reasons
