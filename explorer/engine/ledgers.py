"""Cross-validation of every smaller tree from one large tree a fold.

A tree's loss is its root's, less what each of its splits saves. So a tree with those savings noted
prices each of its tops by a running sum.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like, is_scalar

from explorer.engine.compiled import Flags, Floats, Ints
from explorer.engine.cutting import best_first, path_minimum, reaches, splits_made
from explorer.engine.entries import sort_table
from explorer.engine.growing import grow_sorted
from explorer.engine.methods import METHODS, UNLIMITED, Settings, whole_number
from explorer.engine.pruning import CLOSE, collapse_alphas
from explorer.engine.scoring import held_out_losses, savings, training_losses
from explorer.engine.table import rows_with_target
from explorer.engine.threads import each
from explorer.engine.tree import Training, Tree
from explorer.errors import InputError

T = TypeVar("T")


class Outcome(NamedTuple):
    """For each of several settings, one tree's leaves and its total loss over `rows` rows."""

    leaves: Ints
    loss: Floats
    rows: int


@dataclass(frozen=True, eq=False)
class Ledger:
    """A tree, and what each split saves on the rows that judge it."""

    tree: Tree
    shrink: float  # totals over rows, such as min_gain and alpha, shrink with a fold's share of the rows
    rows: int
    root_loss: float
    saved: Floats

    def scaled(self, settings: Settings) -> Settings:
        return _scaled(settings, self.shrink)

    def along(self, settings: Settings, name: str, values: Sequence[Any]) -> Outcome:
        """The outcome for each value of one setting, or of the pruning "alpha", with the rest held."""
        tree = self.tree
        if name == "alpha":
            limits = np.array(values) * self.shrink * (1 + CLOSE)
            return self._summed(tree.records["children"] > 0, -collapse_alphas(tree), -limits, "left")
        if name != "max_leaves" and settings.max_leaves is not None:  # the best splits change with the value
            made = [splits_made(tree, self.scaled(replace(settings, **{name: value}))) for value in values]
            leaves = np.array([1 + (tree.records["children"][splits] - 1).sum() for splits in made])
            return Outcome(leaves, self.root_loss - np.array([self.saved[s].sum() for s in made]), self.rows)
        loosest: dict[str, Any] = {name: 0.0 if name == "min_gain" else None}
        made_at_most = splits_made(tree, self.scaled(replace(settings, **loosest)))
        limits = np.array([UNLIMITED if value is None else value for value in values], float)
        if name == "min_gain":
            scale = 1 if tree.method.classifies else self.shrink
            return self._summed(made_at_most, -path_minimum(tree, reaches(tree)), -limits * scale)
        if name == "max_depth":
            return self._summed(made_at_most, tree.shape.depth + 1, limits)
        order, needed = best_first(tree, made_at_most, limits.max()), np.full(tree.n_nodes, np.inf)
        needed[order] = 1 + np.cumsum(tree.records["children"][order] - 1)
        return self._summed(made_at_most, needed, limits)

    def _summed(self, splits: Flags, needs: Floats, limits: Floats, side: Any = "right") -> Outcome:
        """Outcomes when each split is made once the limit reaches what it needs."""
        order = np.flatnonzero(splits)[np.argsort(needs[splits])]
        count = np.searchsorted(needs[order], limits, side)
        leaves = np.append(1, self.tree.records["children"][order] - 1).cumsum()
        return Outcome(
            leaves[count], self.root_loss - np.append(0, self.saved[order]).cumsum()[count], self.rows
        )


def _scaled(settings: Settings, shrink: float) -> Settings:
    if METHODS[settings.method].classifies:  # its gains are means over the rows
        return settings
    return replace(settings, min_gain=settings.min_gain * shrink)


def fold_numbers(known: Flags, folds: Any, seed: int) -> Ints:
    """Each row's fold, counted from 0, for the rows that have a target."""
    rows = int(known.sum())
    if is_list_like(folds):
        given = pd.Series([fold if is_scalar(fold) else None for fold in folds])
        if len(given) != len(known) or given[known].isna().any() or given[known].nunique() < 2:
            raise InputError("folds must give a fold number for every row, and name two folds or more.")
        return pd.factorize(given[known])[0]
    if whole_number(folds, "folds", 2) > rows:
        raise InputError(f"{folds} folds need at least {folds} rows with a target; the table has {rows}.")
    return np.random.default_rng(whole_number(seed, "seed", 0)).permutation(rows) % folds


def over_folds(
    frame: pd.DataFrame,
    target: Hashable,
    grown: Sequence[Settings],
    folds: Any,
    seed: int,
    read: Callable[[Ledger], T],
) -> list[list[T]]:
    """Grow each of the settings on all rows and on each fold's, and `read` the ledgers.

    Each of the settings gets a list: first all rows, judged on themselves, then the folds.
    """
    known = rows_with_target(frame, target)
    fold, frame = fold_numbers(known, folds, seed), frame if known.all() else frame[known]

    def one_fold(held: int) -> list[T]:
        table = METHODS[grown[0].method].encode(frame if held < 0 else frame[fold != held], target)
        judge = table if held < 0 else table.schema.labelled(frame[fold == held])
        entries, shrink, results = sort_table(table), table.n_rows / len(frame), []
        for settings in grown:
            training = Training(table, np.arange(table.n_rows, dtype=np.int32))
            tree = grow_sorted(training, entries.copy(), _scaled(settings, shrink))
            losses = training_losses(tree) if held < 0 else held_out_losses(tree, judge)
            bare = replace(tree, training=None)
            results.append(read(Ledger(bare, shrink, judge.n_rows, losses[0], savings(tree, losses))))
        return results

    by_fold = list(each(one_fold, range(-1, fold.max() + 1), frame.size * len(grown)))
    return [list(results) for results in zip(*by_fold, strict=True)]


def summarise(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """`cv_error` is the mean over all rows; `cv_se` is the standard error of the folds' own means."""
    whole, *folds = outcomes
    losses, rows = np.maximum([fold.loss for fold in folds], 0), np.array([fold.rows for fold in folds])
    columns = {
        "leaves": whole.leaves,
        "train_error": np.maximum(whole.loss, 0) / whole.rows,
        "cv_error": losses.sum(axis=0) / rows.sum(),
        "cv_se": (losses / rows[:, None]).std(axis=0, ddof=1) / np.sqrt(len(folds)),
    }
    return pd.DataFrame(columns)
