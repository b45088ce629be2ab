"""The lines that grow a model again."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from explorer.engine.edits import Edit
from explorer.engine.forest import Forest
from explorer.engine.methods import Settings, amount, whole_number
from explorer.engine.tree import Tree
from explorer.errors import InputError

Pruning = tuple[str, float] | None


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
    rule, level = checked_pruning(pruning)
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
        own = {"trees": len(model.trees), "max_features": model.max_features, "seed": model.seed}
        settings = own | settings
    lines.append(f"{name} = {grower}({rows}, {model.schema.target.name!r}, {keywords(settings)})")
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


def checked_pruning(pruning: Pruning) -> tuple[str, float]:
    """The rule and its level. With no pruning the rule is empty."""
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


def keywords(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in settings.items())
