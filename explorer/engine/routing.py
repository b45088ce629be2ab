"""Sending many rows down a tree at once."""

from typing import NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, Records, inline, kernel
from explorer.engine.entries import ID
from explorer.engine.nodes import Links, branch, child_of

_BLOCK = 1024


class Roads(NamedTuple):
    """A tree as the router reads it.

    `bits` spares the search among a binary split's categories. Where the split starts in `routes`, it
    holds how many codes are covered, and then the child for each of them as one bit.
    """

    nodes: Records
    routes: Ints
    links: Links
    bits: Ints


def roads_of(nodes: Records, routes: Ints, links: Links) -> Roads:
    roads = Roads(nodes, routes, links, np.zeros(len(routes), np.int64))
    if len(routes):
        _tabulate(roads)
    return roads


@kernel
def _tabulate(roads: Roads) -> None:
    routes, bits = roads.routes, roads.bits
    for i in range(len(roads.nodes)):
        at = roads.nodes[i]["routes"]
        if at < 0 or roads.nodes[i]["children"] != 2:
            continue
        count, other = routes[at], routes[at + 1]
        bits[at] = min((routes[at + 1 + count] >> 32) + 1, 64 * (count + 1))
        for word in range((bits[at] + 63) >> 6):
            bits[at + 1 + word] = -other
        for k in range(at + 2, at + 2 + count):
            code = routes[k] >> 32
            if code < bits[at]:
                bits[at + 1 + (code >> 6)] ^= ((routes[k] ^ other) & 1) << (code & 63)


@inline
def step(roads: Roads, here: int, value: float) -> int:
    """The node that a value leads to from a split."""
    node = roads.nodes[here]
    at = int(node["routes"])
    if at >= 0 and 0 <= value < roads.bits[at]:
        number = int(roads.bits[(at + 1 + (int(value) >> 6)) & ID] >> (int(value) & 63) & 1)
    else:
        number = branch(value, node["threshold"], node["missing"], roads.routes, at)
    return child_of(roads.links, here, node["children"], number)


@kernel
def _descend(roads: Roads, x: Floats, first: int, at: Ints, moving: Ints) -> None:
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
                node = roads.nodes[at[row]]
                if node["children"]:
                    at[row] = step(roads, int(at[row]), x[int(node["feature"]) & ID, (first + row) & ID])
                    moving[still & ID] = row
                    still += 1
            count = still


def leaves_of(roads: Roads, x: Floats, block: slice) -> Ints:
    at = np.zeros(block.stop - block.start, np.uint32)
    _descend(roads, x, block.start, at, np.empty(_BLOCK, np.uint32))
    return at.view(np.int32)
