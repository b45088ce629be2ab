"""A grown tree: flat, immutable arrays, and the questions they answer."""

from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.candidates import Search, search_rows
from explorer.engine.compiled import Floats, Ints, Records
from explorer.engine.criteria.linear import CENTRE, FILL, SLOPE, linear_models
from explorer.engine.listing import candidate_table
from explorer.engine.methods import METHODS, Method, Settings
from explorer.engine.nodes import Links, Shape, Stop, child_of, links_of, shape_of, sum_up
from explorer.engine.routing import Roads, leaves_of, roads_of
from explorer.engine.table import Schema, Table, frozen
from explorer.engine.threads import blocks, each
from explorer.errors import InputError


@dataclass(frozen=True, eq=False)
class Training:
    """What a tree was grown on. A saved model leaves it out."""

    table: Table
    rows: Ints  # the table's rows in the order of the leaves; a bootstrap sample repeats some
    offered: int | None = None  # in a forest, the features that a node may try
    seed: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    schema: Schema
    settings: Settings
    records: Records  # of dtype `nodes.NODE`
    routes: Ints
    training: Training | None = None
    stored: Floats | None = None  # without training rows: every node's `class_counts` or `lines`

    def __post_init__(self) -> None:
        object.__setattr__(self, "records", frozen(self.records))
        object.__setattr__(self, "routes", frozen(self.routes))

    def __repr__(self) -> str:
        return f"<Tree of {self.schema.target.name!r}: {self.n_leaves} leaves, depth {self.depth}>"

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def n_nodes(self) -> int:
        return len(self.records)

    @cached_property
    def leaves(self) -> Ints:
        """The leaves' node numbers, from left to right."""
        return np.flatnonzero(self.records["children"] == 0)

    @property
    def n_leaves(self) -> int:
        return len(self.leaves)

    @cached_property
    def depth(self) -> int:
        return int(self.shape.depth.max())

    @cached_property
    def links(self) -> Links:
        return links_of(self.records)

    @cached_property
    def roads(self) -> Roads:
        return roads_of(self.records, self.routes, self.links)

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.records, self.links)

    @property
    def grown_on(self) -> Training:
        if self.training is None:
            raise InputError(
                "An opened model holds no training rows. Grow the tree from its table to see this."
            )
        return self.training

    def check(self, node: Any) -> int:
        if isinstance(node, bool) or not isinstance(node, Integral) or not 0 <= int(node) < self.n_nodes:
            raise InputError(f"There is no node {node!r}. The nodes are numbered 0 to {self.n_nodes - 1}.")
        return int(node)

    def children(self, node: int) -> list[int]:
        count = int(self.records["children"][node])
        return [child_of(self.links, int(node), count, k) for k in range(count)]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [self.check(node)]
        while path[-1]:
            path.append(int(self.shape.parent[path[-1]]))
        return path[::-1]

    def stop(self, node: int) -> Stop:
        return Stop(self.records["stop"][node])

    def rows(self, node: int) -> Ints:
        """The training table's rows that reach a node."""
        start = self.shape.start[self.check(node)]
        return self.grown_on.rows[start : start + self.records["rows"][node]]

    def totals(self, at_leaves: Floats | Ints) -> Floats:
        """Per-node sums of a nodes × k array that has values at the leaves."""
        totals = np.array(at_leaves, np.float64).reshape(self.n_nodes, -1)
        sum_up(self.shape.parent, totals)
        return totals.reshape(np.shape(at_leaves))

    @cached_property
    def gains(self) -> Floats:
        """How far each split lowers the total error; 0 at leaves."""
        error = self.records["error"]
        below = np.bincount(self.shape.parent[1:], error[1:], self.n_nodes)
        return np.where(self.records["children"] > 0, np.maximum(error - below, 0), 0.0)

    @cached_property
    def class_counts(self) -> Floats:
        """Nodes × classes: the training rows of each class."""
        if self.stored is not None:
            return self.stored
        classes, training = len(self.schema.classes), self.grown_on
        leaf = np.repeat(self.leaves, self.records["rows"][self.leaves])
        cells = leaf * classes + training.table.y[training.rows].astype(np.intp)
        return self.totals(np.bincount(cells, minlength=self.n_nodes * classes).reshape(-1, classes))

    def lines(self, nodes: Ints) -> Floats:
        """A model tree's fits, as nodes × (SLOPE, CENTRE, FILL) × `schema.numeric`.

        A node predicts its `value` + Σ slope × (x − centre), with `fill` in place of a missing x.
        """
        if self.stored is not None:
            return self.stored[nodes]
        starts = self.shape.start[nodes]
        return linear_models(
            self.grown_on.table, self.grown_on.rows, starts, starts + self.records["rows"][nodes]
        )

    @cached_property
    def _leaf_lines(self) -> Floats:
        return self.lines(self.leaves)

    @cached_property
    def _mean_path(self) -> float:
        return self.records["rows"].sum() / self.records["rows"][0]

    def route(self, x: Floats) -> Ints:
        """The leaf that each row of an encoded matrix reaches."""
        x, work = frozen(np.ascontiguousarray(x)), int(x.shape[1] * self._mean_path / 16)
        parts = each(partial(leaves_of, self.roads, x), blocks(x.shape[1], work), work)
        return np.concatenate([np.empty(0, np.int32), *parts])

    def estimate(self, x: Floats, nodes: Ints | None = None) -> Floats:
        """What the rows' leaves, or the given nodes, predict for an encoded matrix. Classes are codes."""
        at = self.route(x) if nodes is None else nodes
        values = self.records["value"][at]
        if self.method.leaf == "line":
            distinct = self.leaves if nodes is None else np.unique(at)
            lines = self._leaf_lines if nodes is None else self.lines(distinct)
            which = np.searchsorted(distinct, at)
            for k, j in enumerate(self.schema.numeric):
                filled = np.where(np.isnan(x[j]), lines[which, FILL, k], x[j])
                values += lines[which, SLOPE, k] * (filled - lines[which, CENTRE, k])
        return values

    def shares(self, x: Floats) -> Floats:
        """Rows × classes: the class shares in each row's leaf."""
        if not self.schema.classes:
            raise InputError("A regression tree has no class shares. Use predict, or a method for classes.")
        leaves = self.route(x)
        return self.class_counts[leaves] / self.records["rows"][leaves, None]

    def apply(self, frame: pd.DataFrame) -> Ints:
        """The node number of each row's leaf."""
        return self.route(self.schema.encode(frame))

    def predict(self, frame: pd.DataFrame) -> Any:
        """An array with a prediction for each row. Columns match by name."""
        return self.schema.decode(self.estimate(self.schema.encode(frame)))

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The class shares in each row's leaf, a column a class."""
        return pd.DataFrame(self.shares(self.schema.encode(frame)), frame.index, list(self.schema.classes))

    @cached_property
    def importance(self) -> Floats:
        """Each feature's share of all that the splits gain."""
        gains = np.bincount(self.records["feature"] + 1, self.gains, len(self.schema.features) + 1)[1:]
        return gains / (gains.sum() or 1)

    def nodes(self) -> pd.DataFrame:
        """A row a node, in depth-first order from the root, 0, whose parent is -1."""
        records = self.records
        names = np.array([*(feature.name for feature in self.schema.features), None], object)
        stops = np.array([stop.name.lower() if stop > Stop.FORCED else None for stop in Stop], object)
        columns = {
            "parent": self.shape.parent,
            "depth": self.shape.depth,
            "rows": records["rows"],
            "feature": names[records["feature"]],
            "threshold": records["threshold"],
            "gain": records["gain"],
            "value": self.schema.decode(records["value"]),
            "stop": stops[records["stop"]],
            "error": records["error"],
        }
        return pd.DataFrame(columns).rename_axis("node")

    def search(self, node: int) -> Search:
        """Replay the split search at a node."""
        rows, training = self.rows(node), self.grown_on
        rules = self.settings.rules(training.table, training.offered, training.seed)
        return search_rows(training.table, self.method, rules, rows, int(self.shape.start[node]))

    def candidates(self, node: int) -> pd.DataFrame:
        """A row for every split that the search scored at a node."""
        search = self.search(node)
        return candidate_table(search, self.taken(node, search))

    def taken(self, node: int, search: Search) -> tuple[int, int] | None:
        """The feature and candidate that a node split on: the search's winner unless forced by hand."""
        children = self.children(node)
        if self.stop(node) == Stop.FORCED:
            feature = int(self.records["feature"][node])
            return feature, search.scans[feature].sending(search.table.x[feature][self.rows(children[0])])
        return search.winner if children else None
