"""A tree's nodes as one array of records, and the router that sends a value to a child.

Nodes stand in depth-first order: a node, then each child's whole subtree in turn. So `children`
alone fixes the shape, and a subtree is a slice.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, Records, inline, kernel

NODE = np.dtype(
    [
        ("threshold", np.float64),  # x <= threshold takes child 0; infinity parts present from missing
        ("routes", np.int32),  # for categories, where the split starts in the tree's routes; else -1
        ("missing", np.int32),  # the child that a missing value takes
        ("children", np.int32),
        ("feature", np.int16),
        ("grain", np.int16),  # the values either side of the threshold lie at least 2 ** grain apart
        ("value", np.float64),  # the mean, the median or the majority's code
        ("error", np.float64),  # a total over the rows: squared, absolute, or rows × impurity
        ("gain", np.float64),  # of the split, in the unit of min_gain
        ("rows", np.int32),
        ("stop", np.int32),
    ]
)
TIE = 1e-11
_LOW = 0xFFFFFFFF


class Stop(IntEnum):
    """Why a node is a leaf. A node that the search split has SPLIT, and one split by hand FORCED."""

    SPLIT = 0
    FORCED = 1
    PURE = 2
    MAX_DEPTH = 3
    MIN_LEAF = 4
    NO_CUT = 5
    NO_GAIN = 6
    MIN_GAIN = 7
    MAX_LEAVES = 8
    PRUNED = 9
    BY_HAND = 10


class Shape(NamedTuple):
    """What follows from the order of the nodes."""

    parent: Ints
    depth: Ints
    end: Ints  # the subtree of node i is nodes[i:end[i]]
    start: Ints  # its rows start here in the tree's list of training rows


class Links(NamedTuple):
    """Where to find a node's later children; see `child_of`."""

    second: Ints  # the second of two children; or, for more, where they start in `many`
    many: Ints


@inline
def slack(error: Any, rows: Any) -> Any:
    """Two gains at a node are tied when they differ by no more than this, which rounding could explain."""
    return error * (TIE + rows * 2e-16)


@inline
def branch(x: float, threshold: float, missing: int, routes: Ints, at: int) -> int:
    """The number of the child that value x takes.

    A split on categories is stored from routes[at]: how many the node saw, the child for any
    other, and then `code << 32 | child` for each, in order of code.
    """
    if x != x:
        return int(missing)
    if at < 0:
        return int(x > threshold)
    code, low, count = int(x), int(at) + 2, int(routes[at])
    while count > 1:
        # A binary search with no branch to mispredict. A shift by 63 would be compiled back into one.
        half = count >> 1
        low += half & ((routes[(low + half) & _LOW] >> 32) - code - 1) >> 40
        count -= half
    return int(routes[low] & _LOW if routes[low] >> 32 == code else routes[at + 1])


@inline
def child_of(links: Links, node: int, children: int, k: int) -> int:
    """Child k of a node that has so many children. The first always follows its parent."""
    if children > 2:
        return int(links.many[links.second[node] + k])
    return node + 1 + k * (int(links.second[node]) - node - 1)


def links_of(nodes: Records) -> Links:
    children = nodes["children"]
    links = Links(np.empty(len(nodes), np.int32), np.empty(children[children > 2].sum(), np.int32))
    _link(nodes, links, np.empty(len(nodes), np.int32))
    return links


def shape_of(nodes: Records, links: Links) -> Shape:
    shape = Shape(*np.empty((4, len(nodes)), np.int32))
    _shape(nodes, links, shape)
    return shape


@kernel
def _link(nodes: Records, links: Links, waiting: Ints) -> None:
    """From the last node to the first: a node's children are the subtrees finished most recently."""
    top = used = 0
    for i in range(len(nodes) - 1, -1, -1):
        count = nodes[i]["children"]
        top -= count
        links.second[i] = waiting[top] if count == 2 else used
        for k in range(count if count > 2 else 0):
            links.many[used] = waiting[top + count - 1 - k]
            used += 1
        waiting[top] = i
        top += 1


@kernel
def _shape(nodes: Records, links: Links, shape: Shape) -> None:
    shape.parent[0], shape.depth[0], shape.end[0] = -1, 0, len(nodes)
    start = 0
    for i in range(len(nodes)):
        shape.start[i] = start
        count = nodes[i]["children"]
        if count == 0:
            start += nodes[i]["rows"]
        for k in range(count):
            child = child_of(links, i, count, k)
            shape.parent[child], shape.depth[child] = i, shape.depth[i] + 1
            shape.end[child] = shape.end[i] if k == count - 1 else child_of(links, i, count, k + 1)


@kernel
def sum_up(parent: Ints, totals: Floats) -> None:
    """Add each node's row of `totals` into those of all its ancestors."""
    for i in range(len(parent) - 1, 0, -1):
        for k in range(totals.shape[1]):
            totals[parent[i], k] += totals[i, k]


@kernel
def least_above(parent: Ints, values: Floats) -> None:
    """Replace each node's value by the least on its path from the root."""
    for i in range(1, len(parent)):
        values[i] = min(values[i], values[parent[i]])
