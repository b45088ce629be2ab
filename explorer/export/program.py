"""A tree as a list of tests in no particular language, which SQL and Python then spell out."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

import numpy as np

from explorer.engine.conditions import Condition, branches, narrowed
from explorer.engine.criteria.linear import SLOPE
from explorer.engine.tree import Tree
from explorer.errors import InputError

FLAT = 200  # up to this many leaves make one list of rules, each complete in itself
_FAN = 32  # a larger subtree is dealt into parts this many times smaller
_EPOCH, _TICK = datetime(1970, 1, 1), timedelta(microseconds=1)
_TICKS = range((datetime.min - _EPOCH) // _TICK, (datetime.max - _EPOCH) // _TICK + 1)


def one_tree(model: Any) -> Tree:
    if not isinstance(model, Tree):
        raise InputError(
            f"This export takes a tree, not a {type(model).__name__}. From a forest, pick forest.trees[0]."
        )
    return model


def last_moment(seconds: float) -> datetime:
    """The latest microsecond that the engine counts as <= `seconds`."""
    passing = bisect_right(_TICKS, seconds, key=lambda ticks: ticks / 1e6)
    return _EPOCH + _TICKS[max(passing - 1, 0)] * _TICK


def _ranges(condition: Condition) -> list[tuple[float | None, float | None]]:
    """The intervals low < x <= high of a number or a date that pass; None is no bound."""
    above, up_to, edges = condition.above, condition.up_to, condition.feature.edges
    if edges is None:
        return [(above.value if above else None, up_to.value if up_to else None)]
    bounds = [None, *edges, None]
    runs = [list(run) for passes, run in groupby(range(len(edges) + 1), condition.admits) if passes]
    return [(bounds[run[0]], bounds[run[-1] + 1]) for run in runs]


class Program(ABC):
    """A language supplies the words below; `outline`, `test` and `result` put them together."""

    either: str
    never: str

    def __init__(self, tree: Tree) -> None:
        self.tree, self.features = one_tree(tree), tree.schema.features
        self._before = np.append(0, (tree.records["children"] == 0).cumsum())
        used = set(np.unique(tree.records["feature"]).tolist()) - {-1}
        if tree.method.leaf == "line":
            self._lines = tree.lines(tree.leaves)
            used |= {j for k, j in enumerate(tree.schema.numeric) if self._lines[:, SLOPE, k].any()}
        self.used = sorted(used)  # the features that a prediction reads

    @abstractmethod
    def number(self, value: float) -> str: ...

    @abstractmethod
    def class_label(self, label: Any) -> str: ...

    @abstractmethod
    def missing(self, j: int, wanted: bool) -> str:
        """Whether feature j is missing, or is not. A missing value fails the next two tests."""

    @abstractmethod
    def between(self, j: int, low: float | None, high: float | None) -> str: ...

    @abstractmethod
    def among(self, j: int, labels: list[Any], wanted: bool) -> str: ...

    @abstractmethod
    def filled(self, j: int, fill: str) -> str:
        """Feature j as a number, or `fill` where it is missing."""

    def outline(self, root: int = 0, level: int = 0) -> Iterator[tuple[int, list[str], int | None]]:
        """Each rule's level, tests and leaf. With no leaf, it heads the rules one level further in.

        The first rule that a row passes applies. Headings spare it most of a large tree's rules,
        and ten million leaves nest five levels deep.
        """
        most = self._leaves(root) // _FAN if self._leaves(root) > FLAT else 1
        waiting: list[tuple[int, dict[int, Condition]]] = [(root, {})]
        while waiting:
            node, rule = waiting.pop()
            leaves = self._leaves(node)
            if leaves > most:
                waiting += reversed(self._below(node, rule))
                continue
            tests = [self.test(condition) for condition in rule.values()]
            if tests or leaves == 1:
                yield level, tests, node if leaves == 1 else None
            if leaves > 1:
                yield from self.outline(node, level + bool(tests))

    def _below(self, node: int, rule: dict[int, Condition]) -> list[tuple[int, dict[int, Condition]]]:
        """Each child and its rule.

        In a large tree the child with most leaves comes last and takes, with no test of its own,
        whatever is left. No rule then has more than log2(leaves) tests, however deep the tree.
        """
        rules = [narrowed(rule, condition) for condition in branches(self.tree, node)]
        below = list(zip(self.tree.children(node), rules, strict=True))
        if self.tree.n_leaves <= FLAT:
            return below
        *others, (largest, _) = sorted(below, key=lambda entry: self._leaves(entry[0]))
        return [*others, (largest, rule)]

    def _leaves(self, node: int) -> int:
        return int(self._before[self.tree.shape.end[node]] - self._before[node])

    def test(self, condition: Condition) -> str:
        j, ways = condition.index, []
        if condition.present and condition.feature.kind != "category":
            ways = [
                self.missing(j, False) if ends == (None, None) else self.between(j, *ends)
                for ends in _ranges(condition)
            ]
        elif condition.present:
            wanted = condition.refused is None
            codes = condition.codes if condition.refused is None else condition.refused
            if codes:
                ways = [self.among(j, [condition.feature.labels[code] for code in sorted(codes)], wanted)]
            elif not wanted:
                ways = [self.missing(j, False)]
        if condition.missing:
            ways.append(self.missing(j, True))
        return f"({self.either.join(ways)})" if len(ways) > 1 else ways[0] if ways else self.never

    def result(self, leaf: int) -> str:
        """What a leaf predicts. An equation adds its terms in the engine's order, and so rounds alike."""
        tree, value = self.tree, float(self.tree.records["value"][leaf])
        if tree.schema.classes:
            return self.class_label(tree.schema.classes[int(value)])
        text = self.number(value)
        if tree.method.leaf == "line":
            line = self._lines[self._before[leaf]].T.tolist()
            for j, (slope, centre, fill) in zip(tree.schema.numeric, line, strict=True):
                if slope:
                    shifted = self.filled(j, self.number(fill)) + self._signed(-centre)
                    text += f"{self._signed(slope)} * ({shifted})"
        return text

    def _signed(self, value: float) -> str:
        return f" {'-' if value < 0 else '+'} {self.number(abs(value))}"
