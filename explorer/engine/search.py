"""The split search: which candidate wins at a node, and whether it is good enough."""

import math
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints, inline
from explorer.engine.entries import rank
from explorer.engine.nodes import slack
from explorer.engine.scan import MULTIWAY, Buffer, Criterion, Scan, allows, scan_feature


class Rules(NamedTuple):
    """The settings and the method's flags, as plain numbers for the kernels."""

    min_gain: float
    min_leaf: int
    max_depth: int
    max_leaves: int  # 0 for no limit
    midpoint: bool
    multiway: bool  # a branch a category
    per_row: bool  # gains are means over the rows, not totals
    ratio: bool  # C4.5's choice by gain ratio
    classes: int
    offered: int  # how many features a node may try
    seed: int  # of the draw of those features


class Ratings(NamedTuple):
    """For each feature, what the search found at the current node."""

    grouped: Flags
    averaged: Flags  # whether it counts towards C4.5's average gain
    offered: Flags
    gain: Floats  # its best allowed total gain, or -inf
    information: Floats  # C4.5's split information for that candidate, in bits
    deck: Ints


@inline
def least_rows(rules: Rules, grouped: bool, rows: int) -> int:
    """The rows that each side needs. For a number, C4.5 also wants a tenth of a class's share, up to 25."""
    if rules.ratio and not grouped:
        return max(rules.min_leaf, min(25, -(-rows // (10 * rules.classes))))
    return rules.min_leaf


@inline
def rate(
    criterion: Criterion, entries: Ints, buffer: Buffer, rules: Rules, ratings: Ratings, j: int, error: float
) -> Scan:
    """Scan feature j, and note its best gain."""
    rows = len(entries)
    least = least_rows(rules, ratings.grouped[j], rows)
    scan = scan_feature(criterion, entries, buffer, ratings.grouped[j], least, rules.multiway)
    ratings.gain[j] = scan.best
    if rules.ratio and scan.best > -np.inf:
        _rate_ratio(buffer, scan, ratings, j, rows, least, error)
    return scan


@inline
def _rate_ratio(
    buffer: Buffer, scan: Scan, ratings: Ratings, j: int, rows: int, least: int, error: float
) -> None:
    """A numeric feature pays log₂(its candidate cuts) bits for having had so many chances."""
    if scan.kind == MULTIWAY:
        ratings.information[j] = 0.0
        for g in range(scan.groups + (scan.gaps > 0)):
            ratings.information[j] += bits((buffer.bounds[g + 1] - buffer.bounds[g]) / rows)
        return
    cuts = 0
    for k in range(scan.size):
        cuts += int(allows(buffer.left[k], rows, least))
    left = buffer.left[best_candidate(buffer, scan, rows, least, scan.best - slack(error, rows))]
    ratings.information[j] = bits(left / rows) + bits((rows - left) / rows)
    ratings.gain[j] -= math.log2(cuts)


@inline
def bits(share: Any) -> Any:
    """One term of an entropy: −p log₂ p."""
    return -share * np.log2(share)


@inline
def best_candidate(buffer: Buffer, scan: Scan, rows: int, least: int, good: float) -> int:
    """The allowed candidate with the smallest threshold among those that gain at least `good`."""
    found = -1
    for k in range(scan.turn):
        if buffer.gain[k] >= good and allows(buffer.left[k], rows, least):
            found = k
            break
    for k in range(scan.turn, scan.size if found < 0 else min(scan.size, scan.turn + found)):
        if buffer.gain[k] >= good and allows(buffer.left[k], rows, least):
            return k
    return found


@inline
def best_feature(ratings: Ratings, tried: int, rules: Rules, error: float, rows: int) -> int:
    """The winner among the first `tried` features, or -1. Of tied features the first wins."""
    tie, best = slack(error, rows), -np.inf
    floor = average_gain(ratings, tie) - 1e-3 * rows if rules.ratio else -np.inf
    for j in range(tried):
        best = max(best, merit(ratings, j, rules, floor, tie))
    for j in range(tried if best > -np.inf else 0):
        if merit(ratings, j, rules, floor, tie) >= best - tie:
            return j
    return -1


@inline
def merit(ratings: Ratings, j: int, rules: Rules, floor: float, tie: float) -> float:
    """What features are ranked by: gain, or for C4.5 the ratio of a positive gain not below par."""
    gain = ratings.gain[j]
    if not rules.ratio:
        return gain
    return gain / ratings.information[j] if gain > tie and gain >= floor else -np.inf


@inline
def average_gain(ratings: Ratings, tie: float) -> float:
    """C4.5's par: the mean gain of the features that can split.

    A numeric feature counts only if it gains after paying for its cuts. Features with very many
    categories count only when no other does.
    """
    total = every = 0.0
    count = usable = 0
    for j in range(len(ratings.gain)):
        if ratings.gain[j] > (-np.inf if ratings.grouped[j] else tie):
            every, usable = every + ratings.gain[j], usable + 1
            if ratings.averaged[j]:
                total, count = total + ratings.gain[j], count + 1
    return total / count if count else every / max(usable, 1)


@inline
def reach(gain: Any, error: Any, rows: Any, per_row: bool) -> Any:
    """The largest min_gain (tolS) at which a split with this gain is still made. Equal still splits."""
    return gain + slack(error, rows) / (rows if per_row else 1)


@inline
def offer(ratings: Ratings, rules: Rules, entries: Ints, start: int, end: int, place: int) -> None:
    """Draw the features that a forest's node may try, and more if none of those varies.

    The draw depends only on the seed, the node's size and its `place` among the tree's rows, so it
    can be replayed.
    """
    count = len(ratings.deck)
    for j in range(count):
        ratings.deck[j], ratings.offered[j] = j, False
    state, varies = _mix(_mix(rules.seed ^ place) ^ (place + end - start)), False
    for drawn in range(count):
        if drawn >= rules.offered and varies:
            break
        state = _mix(state + 0x9E3779B9)
        pick = drawn + (state * (count - drawn) >> 32)
        j = ratings.deck[pick]
        ratings.deck[pick], ratings.offered[j] = ratings.deck[drawn], True
        varies = varies or rank(entries[j, start]) != rank(entries[j, end - 1])


@inline
def _mix(state: int) -> int:
    """A 32-bit integer hash."""
    state = int(state) & 0xFFFFFFFF
    state = (state ^ state >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    state = (state ^ state >> 15) * 0x735A2D97 & 0xFFFFFFFF
    return state ^ state >> 15
