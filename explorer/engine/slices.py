"""A model's predictions along one or two features, with the others held: exact cells, where they fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, kernel
from explorer.engine.cutting import survivors
from explorer.engine.forest import Forest
from explorer.engine.routing import Roads, step
from explorer.engine.table import Table, frozen
from explorer.engine.tallies import commonest
from explorer.engine.tree import Tree

Model = Tree | Forest
MOST_CATEGORIES = 40


class Axis(NamedTuple):
    """Cells along a feature. Cell i spans (edges[i], edges[i + 1]]; categories stand at 0, 1, 2, …"""

    feature: int
    edges: Floats
    probes: Floats  # a value in each cell: its upper edge, or its category's code
    exact: bool  # whether every change of leaf falls on an edge, and every category has a cell


class Grid(NamedTuple):
    axes: list[Axis]
    x: Floats  # an encoded row for each cell, the first axis running fastest

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.probes) for axis in reversed(self.axes))

    @property
    def exact(self) -> bool:
        return all(axis.exact for axis in self.axes)


def members(model: Model) -> Sequence[Tree]:
    return model.trees if isinstance(model, Forest) else [model]


def thresholds_met(tree: Tree, feature: int, free: Sequence[int], held: Floats) -> Floats:
    """The thresholds on a feature that a row can meet while only the `free` features change."""
    records = tree.records
    ours = (records["feature"] == feature) & np.isfinite(records["threshold"])
    if not ours.any() or len(free) == len(held):
        return records["threshold"][ours]
    fixed = np.flatnonzero((records["children"] > 0) & ~np.isin(records["feature"], free))
    shut = np.isin(tree.shape.parent, fixed)
    shut[_taken(tree, fixed, held)] = False
    return records["threshold"][ours & survivors(tree, shut) & ~shut]


def _taken(tree: Tree, nodes: Ints, row: Floats) -> Ints:
    taken = np.empty(len(nodes), np.int64)
    _step_each(tree.roads, nodes, frozen(np.array(row)), taken)
    return taken


@kernel
def _step_each(roads: Roads, nodes: Ints, row: Floats, out: Ints) -> None:
    for i in range(len(nodes)):
        out[i] = step(roads, nodes[i], row[roads.nodes[nodes[i]]["feature"]])


def span(table: Table, feature: int) -> tuple[float, float]:
    """A feature's range with a margin, so that a cut at the smallest value still has a cell."""
    low, high = np.nan_to_num(table.bounds[feature]).tolist()
    margin = (high / 2 - low / 2) * 0.06 or max(abs(low) * 0.03, 0.5)
    return max(low - margin, -1.79e308), min(high + margin, 1.79e308)


def spaced(low: float, high: float, cells: int) -> Floats:
    """Even edges, even where high − low overflows."""
    share = np.linspace(0, 1, cells + 1)
    return np.unique(low * (1 - share) + high * share)


def category_axis(table: Table, feature: int) -> Axis:
    """A cell for each category, or for the commonest if there are many."""
    values, count = table.x[feature], table.schema.features[feature].n_codes
    codes = np.arange(count)
    if count > MOST_CATEGORIES:
        rows = np.bincount(values[~np.isnan(values)].astype(int), minlength=count)
        codes = commonest(rows, MOST_CATEGORIES)
    probes: Floats = np.append(codes, [np.nan] * table.schema.features[feature].gaps).astype(float)
    return Axis(
        feature, np.linspace(-0.5, len(probes) - 0.5, len(probes) + 1), probes, count <= MOST_CATEGORIES
    )


def grid(
    trees: Sequence[Tree], table: Table, features: Sequence[int], held: Floats, most: int, least: int = 1
) -> Grid:
    """Cells in which none of the trees changes leaf; or `most` even cells an axis if that takes more."""
    axes = []
    for j in features:
        if table.schema.features[j].grouped:
            axes.append(category_axis(table, j))
            continue
        low, high = span(table, j)
        cuts = np.empty(0)
        for tree in trees:
            cuts = np.union1d(cuts, thresholds_met(tree, j, features, held))
            if len(cuts) > most:
                break
        exact = len(cuts) <= most
        inside = cuts[(cuts > low) & (cuts < high)]
        edges = np.union1d(inside, spaced(low, high, least)) if exact else spaced(low, high, most)
        axes.append(Axis(j, edges, edges[1:], exact))
    x = np.repeat(held[:, None], np.prod([len(axis.probes) for axis in axes]), axis=1)
    for axis, values in zip(axes, np.meshgrid(*(axis.probes for axis in axes)), strict=True):
        x[axis.feature] = values.ravel()
    return Grid(axes, x)


def ends(tree: Tree, cells: Grid) -> tuple[Ints, Floats, Floats]:
    """Each cell's leaf, and its prediction at the cell's lower and upper corner. Only lines differ."""
    leaves, lower = tree.route(cells.x), cells.x.copy()
    if tree.method.leaf != "line":
        values = tree.estimate(cells.x, leaves)
        return leaves, values, values
    for axis, values in zip(cells.axes, np.meshgrid(*(axis.edges[:-1] for axis in cells.axes)), strict=True):
        if not tree.schema.features[axis.feature].grouped:
            lower[axis.feature] = values.ravel()
    return leaves, tree.estimate(lower, leaves), tree.estimate(cells.x, leaves)


def middles(tree: Tree, cells: Grid) -> tuple[Ints, Floats]:
    """Each cell's leaf, and its prediction at the cell's middle."""
    leaves, lower, upper = ends(tree, cells)
    return leaves, lower / 2 + upper / 2


def partial_dependence(forest: Forest, feature: int, rows: Ints, cells: int = 30) -> tuple[Axis, Floats]:
    """The mean prediction over `rows` with one feature set to each value; for classes, vote shares."""
    table = forest.table
    axis = grid([], table, [feature], table.typical, cells, cells).axes[0]
    x = np.tile(table.x[:, rows], len(axis.probes))
    x[feature] = np.repeat(axis.probes, len(rows))
    totals = forest.ballot(x).totals.reshape(len(axis.probes), len(rows), -1)
    return axis, totals.mean(axis=1) / len(forest.trees)


class Change(NamedTuple):
    """A change of one feature that alters a row's prediction."""

    feature: int
    relation: str  # the feature would have to be "<=" or ">" the threshold `to`, or "=" the code `to`
    to: float
    prediction: float


def nearest_changes(model: Model, row: Floats) -> list[Change]:
    """For each feature: the nearest thresholds either way, or the categories, that alter the prediction."""
    trees, tries = members(model), list[tuple[int, str, float, float]]()
    used = np.unique(np.concatenate([np.unique(tree.records["feature"]) for tree in trees]))
    for j in used[used >= 0].tolist():
        if (feature := model.schema.features[j]).grouped:
            tries += [(j, "=", code, code) for code in range(feature.n_codes)]
            continue
        cuts = np.unique(np.concatenate([thresholds_met(tree, j, [j], row) for tree in trees]))
        tries += [(j, "<=", cut, cut) for cut in cuts[~(cuts >= row[j])][::-1]]
        tries += [(j, ">", cut, np.nextafter(cut, np.inf)) for cut in cuts[~(cuts < row[j])]]
    x = np.repeat(row[:, None], len(tries) + 1, axis=1)
    for place, (j, _, _, value) in enumerate(tries, 1):
        x[j, place] = value
    now, *after = model.estimate(x)
    found: dict[tuple[int, str, float], Change] = {}
    for (j, relation, to, _), prediction in zip(tries, after, strict=True):
        if prediction != now:  # of categories, one for each other prediction
            found.setdefault(
                (j, relation, prediction if relation == "=" else 0), Change(j, relation, to, prediction)
            )
    return list(found.values())
