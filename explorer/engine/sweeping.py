"""Errors for every combination of some settings, and the choice among them."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from explorer.engine.ledgers import Ledger, Outcome, over_folds, summarise
from explorer.engine.methods import UNLIMITED, Settings, default_method
from explorer.errors import InputError


def sweep(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    min_gain: Iterable[float] | float = (0.0,),
    min_leaf: Iterable[int] | int = (1,),
    max_depth: Iterable[int | None] | int | None = (None,),
    max_leaves: int | None = None,
    folds: int | Iterable[int] = 5,
    seed: int = 0,
    method: str | None = None,
    cut: str = "observed",
) -> pd.DataFrame:
    """Leaves, training error and cross-validated error for every combination of the listed settings.

    `folds` is a count, or each row's fold number. Errors are means over rows.
    """
    base = Settings(
        default_method(frame, target) if method is None else method, max_leaves=max_leaves, cut=cut
    )
    gains, sizes = _listed(base, "min_gain", min_gain), _listed(base, "min_leaf", min_leaf)
    depths = _listed(base, "max_depth", max_depth)
    deepest = None if None in depths else max(depths)
    if max_leaves is not None:
        deepest = min(max_leaves, UNLIMITED if deepest is None else deepest)
    grown = [Settings(base.method, min(gains), size, deepest, None, cut) for size in sizes]

    def read(ledger: Ledger) -> list[Outcome]:
        return [ledger.along(replace(base, max_depth=depth), "min_gain", gains) for depth in depths]

    by_size = over_folds(frame, target, grown, folds, seed, read)
    parts = [summarise([fold[d] for fold in by_fold]) for by_fold in by_size for d in range(len(depths))]
    results = pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
    gain, size, depth = zip(*product(gains, sizes, depths), strict=True)
    depth_or_none = pd.Series(depth, dtype=object if None in depths else None)  # as `grow` takes them
    return pd.DataFrame({"min_gain": gain, "min_leaf": size, "max_depth": depth_or_none}).join(results)


def _listed(base: Settings, name: str, values: Any) -> list[Any]:
    values = values if is_list_like(values) else [values]
    listed = [getattr(replace(base, **{name: value}), name) for value in values]
    if not listed:
        raise InputError(f"{name} lists no value. Give at least one.")
    return listed


def best_and_simplest(results: pd.DataFrame) -> tuple[int, int]:
    """The places of the least cross-validated error, and of the fewest leaves within one standard error."""
    error, leaves = results["cv_error"].to_numpy(), results["leaves"].to_numpy()
    best = int(np.lexsort((leaves, error))[0])
    within = error <= error[best] + results["cv_se"].to_numpy()[best]
    return best, int(np.lexsort((error, leaves, ~within))[0])
