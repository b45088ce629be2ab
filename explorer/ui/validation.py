"""Cross-validation on a workspace's training rows. The test rows play no part."""

import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from explorer import InputError
from explorer.engine import pruning_path, sweep
from explorer.engine.curves import path_errors
from explorer.engine.ledgers import Ledger, over_folds, summarise
from explorer.engine.methods import Settings
from explorer.ui.workspace import Workspace

_EDITED = "Edits by hand belong to these rows, so they cannot be cross-validated. Undo them to see the curve."


def fold_count(work: Workspace) -> int:
    return max(2, min(5, work.table.n_rows))


def ledgers(work: Workspace, grown: Settings) -> list[Ledger]:
    """A tree for all training rows, then one for each fold."""

    def make() -> list[Ledger]:
        folds = fold_count(work)
        return over_folds(work.frames[0], work.target, [grown], folds, work["seed"], lambda book: book)[0]

    return work.keep(("ledgers", grown), make)


def swept(work: Workspace, **lists: Any) -> pd.DataFrame:
    """The errors for the listed values of some settings, with the others as they are."""
    arguments: dict[str, Any] = (
        asdict(work.settings) | lists | {"folds": fold_count(work), "seed": work["seed"]}
    )
    return work.keep(("sweep", repr(arguments)), lambda: sweep(work.frames[0], work.target, **arguments))


def validated_error(work: Workspace) -> float:
    """The error of the current settings; NaN with too few rows to fold."""
    if work.table.n_rows < 2:
        return math.nan
    settings = work.settings
    outcomes = [book.along(settings, "min_gain", [settings.min_gain]) for book in ledgers(work, settings)]
    return float(summarise(outcomes)["cv_error"].iloc[0])


def validated_path(work: Workspace) -> tuple[pd.DataFrame, pd.DataFrame | str]:
    """The tree's pruning path, and each subtree's errors or why they cannot be had."""

    def make() -> tuple[pd.DataFrame, pd.DataFrame | str]:
        path = pruning_path(work.tree)
        if work["edits"]:
            return path, _EDITED
        try:
            return path, path_errors(work.tree, path["alpha"].to_numpy(), ledgers(work, work.settings)[1:])
        except InputError as error:
            return path, str(error)

    return work.keep(("path", work.tree_key), make)
