"""Making a split: writing the winning candidate into its node, and dealing the rows to the children."""

import math
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, copy, inline
from explorer.engine.entries import ID, MISSING, rank
from explorer.engine.memory import CACHED, coming, prefetch
from explorer.engine.nodes import branch
from explorer.engine.scan import GROUP, MULTIWAY, ORDERED, SUBSETS, Buffer, Scan, in_subset


class Sample(NamedTuple):
    """The rows being grown on. A node owns the same slice of `rows`, `y` and each feature's entries."""

    x: Floats  # the whole table
    rows: Ints
    y: Floats
    entries: Ints


@inline
def threshold_between(low: float, high: float, midpoint: bool) -> float:
    """A threshold with low <= threshold < high.

    The middle of 0.1 and 0.7 computes to just under 0.4. It is raised to 0.4, so that the number
    which a reader sees falls on the <= side.
    """
    if not midpoint:
        return low
    middle = low / 2 + high / 2
    if 1e-9 < abs(middle) < 1e12:
        scale = 10.0 ** (12 - math.floor(math.log10(abs(middle))))
        short = np.rint(middle * scale) / scale
        if 0 < short - middle <= 4e-16 * max(abs(low), abs(high)):
            middle = short
    return middle if low <= middle < high else low


@inline
def present_left(scan: Scan, left: Any, k: Any) -> Any:
    """How many of the `left` rows of candidate k have a value."""
    return left - scan.gaps * (k >= scan.turn)


@inline
def write_threshold(
    node: Any, values: Floats, rows: Ints, entries: Ints, buffer: Buffer, scan: Scan, k: int, midpoint: bool
) -> float:
    """Store a cut of a number. Return the threshold as a rank, which parts the entries alike."""
    left = buffer.left[k]
    at = present_left(scan, left, k)
    node["children"], node["threshold"] = 2, np.inf
    node["missing"] = k < scan.turn if scan.gaps else len(entries) > 2 * left
    if rank(entries[at]) != MISSING:
        low, high = values[rows[entries[at - 1] & ID]], values[rows[entries[at] & ID]]
        node["threshold"], node["grain"] = threshold_between(low, high, midpoint), grain_between(low, high)
    buffer.bounds[0], buffer.bounds[1], buffer.bounds[2] = 0, left, len(entries)
    return float(rank(entries[at - 1]))


@inline
def grain_between(low: float, high: float) -> int:
    return math.frexp(min(float(high) - float(low), 1e308))[1] - 1


@inline
def write_groups(node: Any, routes: Ints, at: int, entries: Ints, buffer: Buffer, scan: Scan, k: int) -> int:
    """Store a split of categories from routes[at], and return where it ends.

    As `write_threshold` does, it leaves the bounds of the children's rows in the buffer.
    """
    bounds, left, passed = buffer.bounds, buffer.left[k], 0
    for place in range(scan.groups):
        g = buffer.order[scan.groups - 1 - place] & GROUP if scan.kind == ORDERED else place
        if scan.kind == ORDERED:
            child = int(passed >= present_left(scan, left, k))
        else:
            child = g if scan.kind == MULTIWAY else 1 - in_subset(k, g)
        routes[at + 2 + g] = rank(entries[bounds[g]]) << 32 | child
        passed += bounds[g + 1] - bounds[g]
    if scan.kind == MULTIWAY:
        node["children"], missing = scan.groups + (scan.gaps > 0), scan.groups
    else:
        node["children"] = 2
        missing = 1 - in_subset(k, scan.groups) if scan.kind == SUBSETS else int(k < scan.turn)
        bounds[1], bounds[2] = left, len(entries)
    largest = 0
    for child in range(node["children"]):
        if bounds[child + 1] - bounds[child] > bounds[largest + 1] - bounds[largest]:
            largest = child
    routes[at], routes[at + 1] = scan.groups, largest
    node["routes"], node["missing"] = at, missing if scan.gaps else largest
    return at + 2 + scan.groups


@inline
def deal_rows(
    node: Any, routes: Ints, cut: float, entries: Ints, rows: Ints, y: Floats, buffer: Buffer, new_id: Ints
) -> None:
    """Reorder a node's rows and targets child by child, noting in `new_id` where each went.

    Rows thereby stay next to the others of their node, which keeps deep nodes in the cache.
    """
    cursor, moved_y, moved_rows = buffer.order, buffer.gain, buffer.left
    for child in range(node["children"]):
        cursor[child] = buffer.bounds[child]
    child, at = 0, cursor[0]
    for i in range(len(entries)):
        if len(entries) > CACHED:
            later = coming(entries, i)
            prefetch(y, later)
            prefetch(rows, later)
            prefetch(new_id, later)
        code = rank(entries[i])
        takes = branch(
            np.nan if code == MISSING else float(code), cut, node["missing"], routes, node["routes"]
        )
        if takes != child:
            cursor[child] = at
            child, at = takes, cursor[takes]
        row = entries[i] & ID
        new_id[row], moved_y[at & ID], moved_rows[at & ID] = at, y[row], rows[row]
        at += 1
    copy(moved_y[: len(entries)], y)
    copy(moved_rows[: len(entries)], rows)


@inline
def deal_in_two(entries: Ints, new_id: Ints, middle: int, spare: Ints) -> None:
    """Part one feature's entries between two children, keeping each side sorted.

    Every entry is written to both sides and one cursor moves on, so there is no branch to mispredict.
    """
    left = 0
    for i in range(len(entries)):
        if len(entries) > CACHED:
            prefetch(new_id, coming(entries, i))
        place = int(new_id[entries[i] & ID])
        entry = (entries[i] & ~ID) | place
        entries[left & ID], spare[(i - left) & ID] = entry, entry - middle
        left += int(place < middle)
    copy(spare[: len(entries) - middle], entries[middle:])


@inline
def deal_in_many(entries: Ints, new_id: Ints, children: int, buffer: Buffer) -> None:
    cursor, child_at, bounds = buffer.order, buffer.left, buffer.bounds
    for child in range(children):
        cursor[child] = bounds[child]
        for place in range(bounds[child], bounds[child + 1]):
            child_at[place] = child
    for i in range(len(entries)):
        place = int(new_id[entries[i] & ID])
        child = child_at[place]
        buffer.spare[cursor[child]] = (entries[i] & ~ID) | (place - int(bounds[child]))
        cursor[child] += 1
    copy(buffer.spare[: len(entries)], entries)
