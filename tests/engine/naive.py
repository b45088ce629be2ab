"""The seven methods by brute force, written from their definitions and sharing no code with the engine."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

CLASSIFIERS = ("gini", "entropy", "id3", "c45")
TIE = 1e-9


@dataclass
class Candidate:
    feature: str
    parts: list
    threshold: float = math.nan
    gain: float = 0.0  # a total over the rows
    allowed: bool = True


@dataclass
class Node:
    rows: list
    depth: int
    value: object
    error: float
    stop: str | None = None
    split: Candidate | None = None
    gain: float = math.nan  # in the unit of min_gain
    children: list = field(default_factory=list)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


def entropy(counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


class Naive:
    def __init__(
        self, frame, method, min_gain=0, min_leaf=1, max_depth=None, max_leaves=None, cut="observed"
    ):
        self.method, self.cut, self.min_gain, self.min_leaf = method, cut, min_gain, min_leaf
        self.max_depth, self.max_leaves = max_depth, max_leaves
        features = frame.drop(columns="y")
        self.y = frame["y"].tolist()
        self.x = {name: [None if pd.isna(v) else v for v in column] for name, column in features.items()}
        numbers = features.select_dtypes("number")
        self.numeric = [] if method == "id3" else list(numbers)
        self.design = numbers.fillna(numbers.mean()).fillna(0).assign(one=1.0).to_numpy(float)

    def leaf(self, rows):
        """What these rows predict, and their total error."""
        y = [self.y[row] for row in rows]
        if self.method in CLASSIFIERS:
            counts = Counter(y)
            gini = 1 - sum((count / len(y)) ** 2 for count in counts.values())
            impurity = gini if self.method == "gini" else entropy(list(counts.values()))
            return min(counts, key=lambda label: (-counts[label], label)), len(y) * impurity
        if self.method == "absolute_error":
            median = (sorted(y)[len(y) // 2] + sorted(y)[(len(y) - 1) // 2]) / 2
            return median, sum(abs(value - median) for value in y)
        mean = sum(y) / len(y)
        fitted = [mean] * len(y)
        if self.method == "linear":
            fitted = self.design[rows] @ np.linalg.lstsq(self.design[rows], y, rcond=1e-10)[0]
        error = sum((value - fit) ** 2 for value, fit in zip(y, fitted, strict=True))
        return mean, error if error > 1e-16 else 0.0

    def threshold(self, name, low, high):
        if self.method == "c45":
            return max(v for v in self.x[name] if v is not None and v <= (low + high) / 2)
        return low if self.cut == "observed" else (low + high) / 2

    def lean(self, rows, node):
        """What categories are ordered by: their mean target, or their share of the node's majority."""
        if self.method in CLASSIFIERS:
            return round(sum(self.y[row] == node.value for row in rows) / len(rows), 10)
        return round(sum(self.y[row] for row in rows) / len(rows), 10)

    def partitions(self, node, name):
        """Every way to part a node's rows on one feature, in the order in which ties are settled."""
        x = self.x[name]
        values = sorted({x[row] for row in node.rows} - {None})
        groups = [[row for row in node.rows if x[row] == value] for value in values]
        gaps = [row for row in node.rows if x[row] is None]
        every = groups + [gaps] * bool(gaps)
        if len(every) < 2:
            return
        if name not in self.numeric:
            if self.method in ("id3", "c45"):
                yield Candidate(name, every)
                return
            if len(groups) <= 8 and self.method not in ("absolute_error", "linear"):
                for mask in range(1, 2 ** len(every) - 1, 2):
                    sides = [[g for i, g in enumerate(every) if mask >> i & 1 == bit] for bit in (1, 0)]
                    yield Candidate(name, [joined(side) for side in sides])
                return
            groups.sort(key=lambda rows: self.lean(rows, node))
        for at in range(1, len(groups)):
            left, right = joined(groups[:at]), joined(groups[at:])
            threshold = self.threshold(name, *values[at - 1 : at + 1]) if name in self.numeric else math.nan
            yield Candidate(name, [left, right + gaps], threshold)
            if gaps:
                yield Candidate(name, [left + gaps, right], threshold)
        if gaps:
            yield Candidate(name, [joined(groups), gaps], math.inf if name in self.numeric else math.nan)

    def candidates(self, node, name):
        least = self.min_leaf
        if self.method == "c45" and name in self.numeric:
            least = max(least, min(25, len(node.rows) / (10 * len(set(self.y)))))
        found = list(self.partitions(node, name))
        for candidate in found:
            candidate.gain = node.error - sum(self.leaf(part)[1] for part in candidate.parts)
            candidate.allowed = sum(len(part) >= least for part in candidate.parts) >= 2
        return found

    def by_ratio(self, node, allowed, best):
        """C4.5: each feature's gain ratio, if its gain is positive and no worse than the average."""
        gains, tie = {}, TIE * node.error
        for name, candidate in best.items():
            gain = candidate.gain - (math.log2(len(allowed[name])) if name in self.numeric else 0)
            if name not in self.numeric or gain > tie:
                gains[name] = gain
        few = [n for n in gains if n in self.numeric or len(set(self.x[n]) - {None}) < 0.3 * len(self.y)]
        par = np.mean([gains[name] for name in few or gains]) if gains else 0
        return {
            name: gain / entropy([len(part) for part in best[name].parts])
            for name, gain in gains.items()
            if gain > tie and gain >= par - 0.001 * len(node.rows)
        }

    def search(self, node):
        """Set a node's split, and return None; or return why it is a leaf."""
        if node.error == 0:
            return "pure"
        if node.depth == self.max_depth:
            return "max_depth"
        if len(node.rows) < 2 * self.min_leaf:
            return "min_leaf"
        found, tie = {name: self.candidates(node, name) for name in self.x}, TIE * node.error
        allowed = {name: kept for name in found if (kept := [c for c in found[name] if c.allowed])}
        if not allowed:
            return "min_leaf" if any(found.values()) else "no_cut"
        best = {name: first_best(kept, lambda c: c.gain, tie) for name, kept in allowed.items()}
        merits = {name: candidate.gain for name, candidate in best.items()}
        if self.method == "c45" and not (merits := self.by_ratio(node, allowed, best)):
            return "no_gain"
        name = first_best(list(merits), merits.get, tie)
        unit = len(node.rows) if self.method in CLASSIFIERS else 1
        if merits[name] + tie < self.min_gain * unit:
            return "min_gain"
        node.split, node.gain = best[name], merits[name] / unit
        return None

    def node(self, rows, depth):
        node = Node(rows, depth, *self.leaf(rows))
        node.stop = self.search(node)
        return node

    def grow(self):
        """Best first, which without max_leaves comes to the same as any other order."""
        root = self.node(list(range(len(self.y))), 0)
        while True:
            leaves = [node for node in root.walk() if not node.children]
            if not (waiting := [node for node in leaves if node.split]):
                return root
            node = first_best(waiting, lambda n: n.split.gain, 1e-12 * root.error)
            if self.max_leaves and len(leaves) + len(node.split.parts) - 1 > self.max_leaves:
                for node in waiting:
                    node.stop, node.split, node.gain = "max_leaves", None, math.nan
                return root
            node.children = [self.node(part, node.depth + 1) for part in node.split.parts]


def joined(groups):
    return [row for group in groups for row in group]


def first_best(items, key, tie):
    best = max(map(key, items))
    return next(item for item in items if key(item) >= best - tie)
