"""The one grower: take a node, search it, stop or split, and go on to its children."""

from typing import Any, NamedTuple

import numpy as np

from explorer.engine import heap
from explorer.engine.compiled import Floats, Ints, Records, inline, kernel
from explorer.engine.entries import ID, rank
from explorer.engine.nodes import Stop, slack
from explorer.engine.scan import THRESHOLDS, Buffer, Criterion, Scan
from explorer.engine.search import (
    Ratings,
    Rules,
    best_candidate,
    best_feature,
    least_rows,
    offer,
    rate,
    reach,
)
from explorer.engine.splitting import (
    Sample,
    deal_in_many,
    deal_in_two,
    deal_rows,
    write_groups,
    write_threshold,
)

WAITING = np.dtype(
    [
        ("start", np.int64),  # the node's rows in the sample
        ("end", np.int64),
        ("depth", np.int64),
        ("slot", np.int64),  # where its subtree may be written
        ("weakest", np.float64),  # the least total gain of a split above it
    ]
)
_BUDGET = 10_000_000  # cells searched before the grower hands back, so that long work can be watched
_DOUBT = 1e-8  # best-first growth may see a gain differ by this share of the node's error


class Bench(NamedTuple):
    """One thread's work space."""

    buffers: tuple[Buffer, Buffer]  # one keeps the best scan so far while the other takes the next
    ratings: Ratings
    new_id: Ints
    stack: Records  # nodes WAITING to be grown, the next one last
    routes: Ints
    rivals: Floats  # a heap of the max_leaves best splits so far, each valued at the weakest on its path


class Job(NamedTuple):
    waiting: int  # nodes on the stack
    share: int  # hand the stack back once this many rows could be grown on each of two threads
    feature: int  # if not -1, the first node must split on this feature
    candidate: int


class Choice(NamedTuple):
    """Candidate `k` of a scan that lies in buffers[side]. At a leaf k is -1."""

    scan: Scan
    k: int
    side: int


@kernel
def grow_nodes(
    criterion: Criterion, sample: Sample, rules: Rules, bench: Bench, job: Job, nodes: Records
) -> tuple[int, int, int]:
    """Grow the stack's nodes depth first into `nodes`.

    Return how many were written, how many routes they use, and how many nodes still wait.
    """
    stack, waiting, count, used, cells = bench.stack, job.waiting, 0, 0, 0
    while waiting and used <= len(bench.routes) // 2 and cells < _BUDGET:
        waiting -= 1
        top, node = stack[waiting], nodes[count]
        start, end, depth, slot = int(top["start"]), int(top["end"]), int(top["depth"]), int(top["slot"])
        forced = job.feature if count == 0 else -1
        count, cells = count + 1, cells + (end - start) * len(sample.entries)
        choice = _search(criterion, sample, rules, bench, node, start, end, depth, forced, job.candidate)
        if choice.k < 0:
            continue
        buffer = bench.buffers[choice.side]
        weakest = min(top["weakest"], buffer.gain[choice.k] - _DOUBT * node["error"])
        if rules.max_leaves and weakest > bench.rivals[0]:
            heap.replace(bench.rivals, len(bench.rivals), weakest)
        used = _split(sample, rules, bench, buffer, node, start, end, choice, used)
        largest = 0
        for child in range(node["children"] - 1, -1, -1):
            first, last, top = int(buffer.bounds[child]), int(buffer.bounds[child + 1]), stack[waiting]
            top["start"], top["end"], top["depth"] = start + first, start + last, depth + 1
            # A subtree of m rows has at most 2m − 1 nodes, which leaves each a slot of its own.
            top["slot"], top["weakest"] = slot + 1 + 2 * first - child, weakest
            waiting, largest = waiting + 1, max(largest, last - first)
        if depth + 1 < rules.max_depth and largest >= 2 * rules.min_leaf:  # else no child will be searched
            _deal(sample, bench, buffer, node["children"], start, end)
        if min(largest, stack[0]["end"] - start - largest) >= job.share:
            break
    return count, used, waiting


@inline
def _leaf(node: Any, stop: Stop) -> Choice:
    node["stop"], node["feature"], node["gain"] = stop.value, -1, np.nan
    return Choice(Scan(THRESHOLDS, 0, 0, 0, 0, 0.0), -1, 0)


@inline
def _search(
    criterion: Criterion,
    sample: Sample,
    rules: Rules,
    bench: Bench,
    node: Any,
    start: int,
    end: int,
    depth: int,
    forced: int,
    candidate: int,
) -> Choice:
    """Apply the stopping rules, and find the winning candidate."""
    rows, ratings = end - start, bench.ratings
    value, error = criterion.summarise(sample.y[start:end], sample.rows[start:end])
    node["value"], node["error"], node["rows"], node["threshold"] = value, error, rows, np.nan
    node["children"], node["routes"], node["missing"], node["grain"] = 0, -1, 0, 0
    if forced < 0 and error == 0:
        return _leaf(node, Stop.PURE)
    if forced < 0 and depth >= rules.max_depth:
        return _leaf(node, Stop.MAX_DEPTH)
    if forced < 0 and rows < 2 * rules.min_leaf:
        return _leaf(node, Stop.MIN_LEAF)
    features, tie = len(ratings.gain), slack(error, rows)
    if rules.offered < features:
        offer(ratings, rules, sample.entries, start, end, start)

    # Rate each feature in turn, holding the scan that gains most. Any other winner is scanned again.
    winner, j, stop = forced, max(forced, 0), Stop.NO_CUT
    held, side, scan = -1, 0, Scan(THRESHOLDS, 0, 0, 0, 0, -np.inf)
    while True:
        ratings.gain[j] = -np.inf
        if ratings.offered[j]:
            entries = sample.entries[j][start:end]
            found = rate(criterion, entries, bench.buffers[1 - side], rules, ratings, j, error)
            if found.size and stop != Stop.NO_GAIN:
                stop = Stop.NO_GAIN if found.best > -np.inf else Stop.MIN_LEAF
            if winner >= 0 or found.best > scan.best + tie:
                held, side, scan = j, 1 - side, found
        unbeatable = ratings.gain[j] >= error - tie and not rules.ratio
        if winner < 0 and j + 1 < features and not unbeatable:
            j += 1
            continue
        j = winner = best_feature(ratings, j + 1, rules, error, rows) if winner < 0 else winner
        if winner < 0:
            return _leaf(node, stop)
        if winner == held:
            break

    buffer, least = bench.buffers[side], least_rows(rules, ratings.grouped[j], rows)
    k = candidate if forced >= 0 else best_candidate(buffer, scan, rows, least, scan.best - tie)
    gain = ratings.gain[j] / ratings.information[j] if rules.ratio and forced < 0 else buffer.gain[k]
    gain = (gain if gain > tie else 0.0) / (rows if rules.per_row else 1)
    if forced < 0 and reach(gain, error, rows, rules.per_row) < rules.min_gain:
        return _leaf(node, Stop.MIN_GAIN)
    if forced < 0 and rules.max_leaves and _out_of_turn(rules, bench, depth, buffer.gain[k] + _DOUBT * error):
        return _leaf(node, Stop.MAX_LEAVES)
    node["stop"], node["feature"], node["gain"] = int(forced >= 0), j, gain
    return Choice(scan, k, side)


@inline
def _out_of_turn(rules: Rules, bench: Bench, depth: int, gain: float) -> bool:
    """Whether best-first growth is sure to use up max_leaves before it comes to a split with this gain.

    It makes the splits above this one first, and every split whose whole path gains more. What is
    grown in spite of this test is cut off afterwards.
    """
    return depth >= rules.max_leaves or gain < bench.rivals[0]


@inline
def _split(
    sample: Sample,
    rules: Rules,
    bench: Bench,
    buffer: Buffer,
    node: Any,
    start: int,
    end: int,
    choice: Choice,
    used: int,
) -> int:
    """Write the split and reorder the node's rows. Return the routes now in use."""
    j, scan, k = node["feature"], choice.scan, choice.k
    entries, rows, cut = sample.entries[j][start:end], sample.rows[start:end], 0.0
    if scan.kind == THRESHOLDS:
        cut = write_threshold(node, sample.x[j], rows, entries, buffer, scan, k, rules.midpoint)
    else:
        used = write_groups(node, bench.routes, used, entries, buffer, scan, k)
    deal_rows(node, bench.routes, cut, entries, rows, sample.y[start:end], buffer, bench.new_id)
    return used


@inline
def _deal(sample: Sample, bench: Bench, buffer: Buffer, children: int, start: int, end: int) -> None:
    """Part every feature's entries among the children, unless they will never be read again."""
    if _all_pure(sample.y[start:end], buffer.bounds, children):
        return
    for feature in range(len(sample.entries)):
        entries = sample.entries[feature][start:end]
        if rank(entries[0]) == rank(entries[len(entries) - 1]):
            continue
        if children == 2:
            deal_in_two(entries, bench.new_id, int(buffer.bounds[1]), buffer.spare)
        else:
            deal_in_many(entries, bench.new_id, children, buffer)


@inline
def _all_pure(y: Floats, bounds: Ints, children: int) -> bool:
    for child in range(children):
        for i in range(bounds[child] + 1, bounds[child + 1]):
            if y[i & ID] != y[(i - 1) & ID]:
                return False
    return True
