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
_BLOCK = 512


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
    """Child k of node i is child[first[i] + k]."""

    first: Ints
    child: Ints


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
    low, high = at + 2, at + 2 + routes[at]
    while low < high:
        middle = (low + high) >> 1
        if routes[middle] >> 32 == x:
            return int(routes[middle] & 0xFFFFFFFF)
        if routes[middle] >> 32 < x:
            low = middle + 1
        else:
            high = middle
    return int(routes[at + 1])


def links_of(nodes: Records) -> Links:
    links = Links(np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32))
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
        links.first[i] = used
        for _ in range(nodes[i]["children"]):
            top -= 1
            links.child[used] = waiting[top]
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
            child = links.child[links.first[i] + k]
            shape.parent[child], shape.depth[child] = i, shape.depth[i] + 1
            shape.end[child] = shape.end[i] if k == count - 1 else links.child[links.first[i] + k + 1]


@kernel
def descend(
    nodes: Records, routes: Ints, links: Links, x: Floats, first: int, at: Ints, moving: Ints
) -> None:
    """Move rows first, first + 1, … of x from the nodes in `at` down to their leaves.

    A block of rows goes down a level at a time, so that their waits for memory overlap.
    """
    for block in range(0, len(at), _BLOCK):
        count = min(_BLOCK, len(at) - block)
        for k in range(count):
            moving[k] = block + k
        while count:
            still = 0
            for k in range(count):
                row = moving[k]
                node = nodes[at[row]]
                if node["children"]:
                    value = x[node["feature"], first + row]
                    number = branch(value, node["threshold"], node["missing"], routes, node["routes"])
                    at[row] = links.child[links.first[at[row]] + number]
                    moving[still] = row
                    still += 1
            count = still


def leaves_of(nodes: Records, routes: Ints, links: Links, x: Floats, block: slice) -> Ints:
    at = np.zeros(block.stop - block.start, np.uint32)
    descend(nodes, routes, links, x, block.start, at, np.empty(_BLOCK, np.uint32))
    return at.view(np.int32)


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
