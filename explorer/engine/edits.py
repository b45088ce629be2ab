"""Trees shaped by hand: force a split or a leaf, and let the rest regrow greedily."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.engine.candidates import FeatureScan
from explorer.engine.cutting import cut, make_leaves
from explorer.engine.entries import sort_table
from explorer.engine.nodes import Stop
from explorer.engine.schedule import grow_sample
from explorer.engine.tree import Training, Tree
from explorer.errors import InputError


class Edit(NamedTuple):
    """One change, in terms that outlast a change of settings."""

    path: tuple[int, ...]  # the child taken at each step from the root
    feature: str | None = None  # None makes a leaf
    threshold: float | None = None  # None, for a number, parts present from missing
    left: tuple[str, ...] = ()  # the first child's categories as text, or its bins' numbers
    missing_left: bool = False


def address(tree: Tree, node: int) -> tuple[int, ...]:
    return tuple(tree.children(int(tree.shape.parent[step])).index(step) for step in tree.path(node)[1:])


def node_at(tree: Tree, path: Sequence[int]) -> int:
    node = 0
    for child in path:
        if not 0 <= child < len(tree.children(node)):
            raise InputError("the tree no longer has that node")
        node = tree.children(node)[child]
    return node


def split_edit(tree: Tree, node: int, scan: FeatureScan, k: int) -> Edit:
    """The edit that forces candidate k of a scan at this node."""
    threshold = float(scan.thresholds(np.array([k]))[0])
    left = () if scan.numeric or scan.multiway else tuple(scan.members(k, _names(scan)))
    kept = threshold if np.isfinite(threshold) else None
    return Edit(address(tree, node), scan.feature.name, kept, left, bool(scan.missing_left(k)))


def apply_edits(tree: Tree, edits: Sequence[Edit]) -> tuple[Tree, list[str]]:
    """Make the edits in turn. Return the tree, and a sentence on each edit that could not be made."""
    problems = []
    for number, edit in enumerate(edits, 1):
        try:
            tree = _apply(tree, edit)
        except InputError as reason:
            problems.append(f"Edit {number} is left out: {reason}.")
    return tree, problems


def _apply(tree: Tree, edit: Edit) -> Tree:
    node = node_at(tree, edit.path)
    if edit.feature is None:
        return make_leaves(tree, np.where(np.arange(tree.n_nodes) == node, Stop.BY_HAND, 0))
    names = [feature.name for feature in tree.schema.features]
    if edit.feature not in names:
        raise InputError(f"'{edit.feature}' is not among the features")
    search, j = tree.search(node), names.index(edit.feature)
    k = _candidate(search.scans[j], edit)
    return _graft(tree, node, _regrow(tree, node, j, k, float(search.gains(j, np.array([k]))[0])))


def _names(scan: FeatureScan) -> np.ndarray:
    return np.array([str(scan.feature.labels[c] if scan.feature.labels else c) for c in scan.codes], object)


def _candidate(scan: FeatureScan, edit: Edit) -> int:
    values = scan.table.x[scan.index][scan.rows]
    if scan.numeric:
        left = values <= (np.inf if edit.threshold is None else edit.threshold)
    else:
        codes = scan.codes[:1] if scan.multiway else scan.codes[np.isin(_names(scan), edit.left)]
        left = np.isin(values, codes)
    left |= np.isnan(values) & edit.missing_left
    for side in (left, ~left) if not scan.numeric else (left,):
        if (k := scan.sending(values[side])) >= 0:
            return k
    raise InputError(f"that split of '{edit.feature}' is no longer a candidate at its node")


def _regrow(tree: Tree, node: int, feature: int, k: int, gain: float) -> Tree:
    """The subtree for a node's rows, with its first split forced, within the depth and leaves that remain."""
    table, rows, settings = tree.grown_on.table, tree.rows(node).copy(), tree.settings
    if settings.max_depth is not None:
        settings = replace(settings, max_depth=max(1, settings.max_depth - int(tree.shape.depth[node])))
    entries = sort_table(table, rows)
    records, routes = grow_sample(table, tree.method, settings.rules(table), rows, entries, (feature, k))
    records["gain"][0] = gain
    subtree = Tree(tree.schema, settings, records, routes, Training(table, rows))
    if settings.max_leaves is None:
        return subtree
    elsewhere = np.count_nonzero((tree.leaves < node) | (tree.leaves >= tree.shape.end[node]))
    leaves = max(settings.max_leaves - int(elsewhere), records["children"][0])
    return cut(subtree, replace(settings, max_leaves=leaves))


def _graft(tree: Tree, node: int, subtree: Tree) -> Tree:
    inner, rows, start = subtree.records.copy(), tree.grown_on.rows.copy(), tree.shape.start[node]
    inner["routes"][inner["routes"] >= 0] += len(tree.routes)
    rows[start : start + inner["rows"][0]] = subtree.grown_on.rows
    records = np.concatenate([tree.records[:node], inner, tree.records[tree.shape.end[node] :]])
    routes = np.concatenate([tree.routes, subtree.routes])
    return replace(tree, records=records, routes=routes, training=replace(tree.grown_on, rows=rows))
