"""Random forests: the same grower on bootstrap samples, with a random few features at each node."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer import limits
from explorer.engine.compiled import Floats, Ints
from explorer.engine.entries import resample, sort_table
from explorer.engine.growing import grow_sorted
from explorer.engine.methods import METHODS, Method, Settings, default_method, whole_number
from explorer.engine.table import Schema, Table
from explorer.engine.threads import each
from explorer.engine.tree import Training, Tree
from explorer.errors import InputError


class Ballot:
    """Trees' predictions for some rows, gathered into their mean or their majority."""

    def __init__(self, rows: int, classes: int) -> None:
        self.classes = classes
        self.totals = np.zeros((rows, max(classes, 1)))
        self.voters = np.zeros(rows)

    @classmethod
    def of(cls, predictions: Iterable[Floats], rows: int, classes: int) -> "Ballot":
        ballot = cls(rows, classes)
        for values in predictions:
            ballot.add(values)
        return ballot

    def add(self, values: Floats, rows: Any = slice(None)) -> None:
        self.voters[rows] += 1
        if self.classes:
            self.totals[np.arange(len(self.voters))[rows], values.astype(np.intp)] += 1
        else:
            self.totals[rows, 0] += values

    def result(self, rows: Any = slice(None)) -> Floats:
        """A tied vote goes to the first class in sorted order."""
        totals = self.totals[rows]
        return totals.argmax(axis=1).astype(float) if self.classes else totals[:, 0] / self.voters[rows]

    def dissent(self) -> Floats:
        """The share of each row's votes that went against the majority."""
        return 1 - self.totals.max(axis=1) / self.voters


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    trees: tuple[Tree, ...]
    max_features: int
    seed: int
    stored_oob_error: float | None = None  # of an opened model, which has no rows to work it out from

    def __repr__(self) -> str:
        return f"<Forest of {self.schema.target.name!r}: {len(self.trees)} trees>"

    @property
    def schema(self) -> Schema:
        return self.trees[0].schema

    @property
    def settings(self) -> Settings:
        return self.trees[0].settings

    @property
    def method(self) -> Method:
        return self.trees[0].method

    @property
    def table(self) -> Table:
        return self.trees[0].grown_on.table

    def first(self, trees: int) -> "Forest":
        return self if trees == len(self.trees) else Forest(self.trees[:trees], self.max_features, self.seed)

    def estimates(self, x: Floats) -> Iterator[Floats]:
        """Each tree's predictions for an encoded matrix."""
        return each(lambda tree: tree.estimate(x), self.trees, x.shape[1] * len(self.trees))

    def ballot(self, x: Floats) -> Ballot:
        return Ballot.of(self.estimates(x), x.shape[1], len(self.schema.classes))

    def estimate(self, x: Floats) -> Floats:
        return self.ballot(x).result()

    def predict(self, frame: pd.DataFrame) -> Any:
        """The mean of the trees' predictions, or the class with most votes."""
        return self.schema.decode(self.estimate(self.schema.encode(frame)))

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The share of the trees that vote for each class."""
        if not self.schema.classes:
            raise InputError("A regression forest has no class shares. Use predict, or a method for classes.")
        shares = self.ballot(self.schema.encode(frame)).totals / len(self.trees)
        return pd.DataFrame(shares, frame.index, list(self.schema.classes))

    @cached_property
    def importance(self) -> Floats:
        """Each feature's share of the gain, averaged over the trees."""
        total = np.sum([replace(tree).importance for tree in self.trees], axis=0)  # copies keep no caches
        return total / (total.sum() or 1)

    @cached_property
    def oob_errors(self) -> Floats:
        """After each tree: the mean loss of every row, as judged by the trees that never drew it."""
        table = self.table

        def judge(tree: Tree) -> tuple[Ints, Floats]:
            rows = out_of_bag(tree)
            return rows, tree.estimate(table.x[:, rows])

        ballot, losses, errors = Ballot(table.n_rows, len(self.schema.classes)), np.zeros(table.n_rows), []
        for rows, values in each(judge, self.trees, table.n_rows * len(self.trees)):
            ballot.add(values, rows)
            losses[rows] = self.method.loss(ballot.result(rows), table.y[rows])
            errors.append(losses.sum() / (np.count_nonzero(ballot.voters) or np.nan))
        return np.array(errors)

    @property
    def oob_error(self) -> float:
        """The out-of-bag mean loss: squared, absolute or misclassified. NaN if every tree drew every row."""
        return float(self.oob_errors[-1]) if self.stored_oob_error is None else self.stored_oob_error

    def errors_on(self, table: Table) -> Floats:
        """After each tree: the mean loss on other rows."""
        ballot, errors = Ballot(table.n_rows, len(self.schema.classes)), []
        for values in self.estimates(table.x):
            ballot.add(values)
            errors.append(self.method.loss(ballot.result(), table.y).mean())
        return np.array(errors)


def draws(tree: Tree) -> Ints:
    """How often a member drew each row of the table."""
    return np.bincount(tree.grown_on.rows, minlength=tree.grown_on.table.n_rows)


def out_of_bag(tree: Tree) -> Ints:
    return np.flatnonzero(draws(tree) == 0)


def breiman_features(table: Table) -> int:
    """A third of the features for regression, and their square root for classes."""
    return max(1, math.isqrt(len(table.x)) if table.schema.classes else len(table.x) // 3)


def grow_forest(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    trees: int = 100,
    max_features: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Forest:
    """Grow `trees` trees, each on its own bootstrap sample, trying `max_features` features at a node.

    `settings` are those of `grow`. A row drawn twice counts as two rows. Tree number t depends only
    on the seed and t, so adding trees leaves the earlier ones as they were.
    """
    if unknown := sorted(set(settings) - set(vars(Settings()))):
        raise InputError(f"There is no setting named {unknown[0]}. Use those of grow.")
    if settings.get("method") is None:
        settings["method"] = default_method(frame, target)
    checked = Settings(**settings)
    return grow_members(METHODS[checked.method].encode(frame, target), checked, trees, max_features, seed)


def grow_members(table: Table, settings: Settings, trees: int, max_features: int | None, seed: int) -> Forest:
    limits.check(whole_number(trees, "trees", 1), limits.TREES, "trees", "Grow fewer.")
    seed, rows = whole_number(seed, "seed", 0), table.n_rows
    offered = (
        breiman_features(table) if max_features is None else whole_number(max_features, "max_features", 1)
    )
    if offered > len(table.x):
        raise InputError(f"max_features is {offered}, but the table has {len(table.x)} features. Lower it.")
    entries = sort_table(table)

    def member(number: int) -> Tree:
        random = np.random.default_rng([seed, number])
        counts = np.bincount(random.integers(rows, size=rows), minlength=rows)
        sample = np.empty_like(entries)
        resample(entries, np.append(0, counts.cumsum()).astype(np.int32), sample)
        drawn = np.repeat(np.arange(rows, dtype=np.int32), counts)
        return grow_sorted(Training(table, drawn, offered, int(random.integers(2**31))), sample, settings)

    return Forest(tuple(each(member, range(trees), entries.size * trees)), offered, seed)


def permutation_importance(forest: Forest) -> Floats:
    """How far a tree's mean loss on its out-of-bag rows rises when a feature is shuffled, on average."""
    table, loss = forest.table, forest.method.loss

    def rises(number: int) -> Floats | None:
        tree, random = forest.trees[number], np.random.default_rng([forest.seed, number, 1])
        rows = out_of_bag(tree)
        if not len(rows):
            return None
        x, y, rise = np.ascontiguousarray(table.x[:, rows]), table.y[rows], np.zeros(len(table.x))
        before = loss(tree.estimate(x), y).mean()
        used = np.unique(tree.records["feature"])[1:] if tree.method.leaf != "line" else range(len(x))
        for j in used:
            kept = x[j].copy()
            random.shuffle(x[j])
            rise[j], x[j] = loss(tree.estimate(x), y).mean() - before, kept
        return rise

    count = len(forest.trees)
    judged = [rise for rise in each(rises, range(count), table.x.size * count) if rise is not None]
    return np.mean(judged, axis=0) if judged else np.zeros(len(table.x))
