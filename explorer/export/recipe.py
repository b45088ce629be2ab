"""The lines that grow a model again: with this library, and with scikit-learn where it can."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from explorer.engine.edits import Edit
from explorer.engine.forest import Forest
from explorer.engine.methods import Settings, amount, whole_number
from explorer.engine.nodes import Stop
from explorer.engine.tree import Tree
from explorer.errors import InputError

Pruning = tuple[str, float] | None
_NO_COUNTERPART = {
    "linear": "its leaves are constants, never linear models",
    "id3": "its splits are binary, never a branch for each value",
    "c45": "it has neither gain ratio nor a branch for each value",
}


def to_recipe(
    model: Tree | Forest,
    load: str,
    *,
    leave_out: Iterable[Hashable] = (),
    test_share: float = 0.0,
    seed: int = 0,
    edits: Sequence[Edit] = (),
    pruning: Pruning = None,
) -> str:
    """Python that leaves this model in `tree` or `forest`.

    `load` is an expression for the table, and `seed` parts it into training and test rows. `pruning`
    is ("alpha", a), ("confidence", c) or ("holdout", share). A forest takes neither edits nor pruning.
    """
    share, seed = amount(test_share, "test_share"), whole_number(seed, "seed", 0)
    if isinstance(model, Forest):
        edits, pruning = (), None
    rule, level = _checked(pruning)
    dropped = [name.item() if isinstance(name, np.generic) else name for name in leave_out]
    lines, rows = [f"frame = {load}" + (f".drop(columns={dropped!r})" if dropped else "")], "frame"
    if share:
        lines.append(f"train, test = hold_out(frame, {share!r}, seed={seed})")
        rows = "train"
    if rule == "holdout":
        lines.append(f"growing, validation = hold_out({rows}, {level!r}, seed={seed + 1})")
        rows = "growing"
    usual = vars(Settings())
    settings = {k: v for k, v in vars(model.settings).items() if k == "method" or v != usual[k]}
    name, grower = ("forest", "grow_forest") if isinstance(model, Forest) else ("tree", "grow")
    if isinstance(model, Forest):
        settings = {
            "trees": len(model.trees),
            "max_features": model.max_features,
            "seed": model.seed,
        } | settings
    lines.append(f"{name} = {grower}({rows}, {model.schema.target.name!r}, {_keywords(settings)})")
    if edits:
        lines += ["edits = [", *(f"    {_plain(edit)!r}," for edit in edits), "]"]
        lines.append("tree, problems = apply_edits(tree, edits)")
    if rule:
        lines.append(f"tree = prune(tree, {rule}={'validation' if rule == 'holdout' else repr(level)})")
    imports = {
        "engine": [grower, "prune"] if rule else [grower],
        "engine.edits": ["Edit", "apply_edits"] if edits else [],
        "engine.scoring": ["hold_out"] if rows != "frame" else [],
        "tables": [reader for reader in ("load_dataset", "read_table") if f"{reader}(" in load],
    }
    head = [f"from explorer.{module} import {', '.join(names)}" for module, names in imports.items() if names]
    return "\n".join([*head, "", *lines, ""])


def _checked(pruning: Pruning) -> tuple[str, float]:
    match pruning:
        case None:
            return "", 0.0
        case ("alpha" | "confidence" | "holdout" as rule, level):
            return rule, amount(level, rule)
    raise InputError(f"pruning must pair alpha, confidence or holdout with a number; it is {pruning!r}.")


def _plain(edit: Edit) -> Edit:
    """Without NumPy's scalars, whose repr needs an import."""
    path, feature, threshold, left, missing_left = edit
    threshold = None if threshold is None else float(threshold)
    return Edit(tuple(map(int, path)), feature, threshold, tuple(map(str, left)), bool(missing_left))


def _keywords(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in settings.items())


def to_sklearn(model: Tree | Forest, *, pruning: Pruning = None) -> str:
    """Python that leaves the equivalent unfitted estimator in `model`, or a comment on why there is none."""
    forest, settings = isinstance(model, Forest), model.settings
    tree = model.trees[0] if isinstance(model, Forest) else model
    rule, level = _checked(None if forest else pruning)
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
    given = _keywords({key: value for key, value in arguments.items() if value is not None})
    lines = [f"from sklearn.{module} import {name}", "", *(f"# {note}" for note in notes)]
    return "\n".join([*lines, f"model = {name}({given})", ""])


def _obstacles(tree: Tree, pruned_by: str) -> list[str]:
    if tree.settings.method in _NO_COUNTERPART:
        return [_NO_COUNTERPART[tree.settings.method]]
    reasons, stops = [], tree.records["stop"]
    if names := [feature.name for feature in tree.schema.features if feature.grouped]:
        reasons.append(
            f"it cannot split categories such as {names[0]!r}, and one-hot columns give another tree"
        )
    if tree.method.classifies and tree.settings.min_gain:
        reasons.append(
            "its min_impurity_decrease is weighted by the node's share of the rows, and min_gain is not"
        )
    if np.isin(stops, [Stop.FORCED, Stop.BY_HAND]).any():
        reasons.append("this tree was shaped by hand")
    if pruned_by not in ("", "alpha"):
        reasons.append("it prunes only by cost-complexity")
    elif not pruned_by and (stops == Stop.PRUNED).any():
        reasons.append("this tree was pruned; if by cost-complexity, set ccp_alpha = alpha / rows")
    return reasons
