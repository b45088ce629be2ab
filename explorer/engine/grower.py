"""The one grower: take a node, search it, stop or split, and go on to its children."""

from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Ints, Records, inline, kernel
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

START, END, DEPTH, SLOT = range(4)


class Bench(NamedTuple):
    """One thread's work space."""

    buffer: Buffer
    ratings: Ratings
    new_id: Ints
    stack: Ints  # nodes still to grow, the next one last: their START, END, DEPTH and SLOT
    routes: Ints


class Job(NamedTuple):
    waiting: int  # nodes on the stack
    share: int  # hand the stack back once this many rows could be grown on each of two threads
    feature: int  # if not -1, the first node must split on this feature
    candidate: int


@kernel
def grow_nodes(
    criterion: Criterion, sample: Sample, rules: Rules, bench: Bench, job: Job, nodes: Records
) -> tuple[int, int, int]:
    """Grow the stack's nodes depth first into `nodes`.

    Return how many were written, how many routes they use, and how many nodes still wait.
    """
    stack, waiting, count, used = bench.stack, job.waiting, 0, 0
    while waiting and used <= len(bench.routes) // 2:
        waiting -= 1
        start, end = int(stack[waiting, START]), int(stack[waiting, END])
        depth, slot = int(stack[waiting, DEPTH]), int(stack[waiting, SLOT])
        node = nodes[count]
        forced = job.feature if count == 0 else -1
        count += 1
        scan, k = _search(criterion, sample, rules, bench, node, start, end, depth, forced, job.candidate)
        if k < 0:
            continue
        used, largest = _split(sample, rules, bench, node, start, end, depth, scan, k, used)
        bounds = bench.buffer.bounds
        for child in range(node["children"] - 1, -1, -1):
            # A subtree of m rows has at most 2m − 1 nodes, which leaves each a slot of its own.
            stack[waiting, START], stack[waiting, END] = start + bounds[child], start + bounds[child + 1]
            stack[waiting, DEPTH], stack[waiting, SLOT] = depth + 1, slot + 1 + 2 * bounds[child] - child
            waiting += 1
        if min(largest, stack[0, END] - start - largest) >= job.share:
            break
    return count, used, waiting


@inline
def _leaf(node: Any, stop: Stop) -> tuple[Scan, int]:
    node["stop"], node["feature"], node["gain"] = stop.value, -1, np.nan
    return Scan(THRESHOLDS, 0, 0, 0, 0, 0.0), -1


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
) -> tuple[Scan, int]:
    """Apply the stopping rules. Return the winning feature's scan and candidate, or -1 at a leaf."""
    rows, ratings, buffer = end - start, bench.ratings, bench.buffer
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
        offer(ratings, rules, sample.entries[:, start:end], start, end)

    # Rate each feature in turn; then scan the winner again, unless the buffer still holds it.
    winner, j, stop = forced, max(forced, 0), Stop.NO_CUT
    scan = Scan(THRESHOLDS, 0, 0, 0, 0, 0.0)
    while True:
        if ratings.offered[j]:
            scan = rate(criterion, sample.entries[j][start:end], buffer, rules, ratings, j, error)
            if scan.size and stop != Stop.NO_GAIN:
                stop = Stop.NO_GAIN if scan.best > -np.inf else Stop.MIN_LEAF
        else:
            ratings.gain[j] = -np.inf
        if winner >= 0:
            break
        unbeatable = ratings.gain[j] >= error - tie and not rules.ratio
        if j + 1 < features and not unbeatable:
            j += 1
            continue
        winner = best_feature(ratings, j + 1, rules, error, rows)
        if winner < 0:
            return _leaf(node, stop)
        if winner == j:
            break
        j = winner

    least = least_rows(rules, ratings.grouped[j], rows)
    k = candidate if forced >= 0 else best_candidate(buffer, scan, rows, least, scan.best - tie)
    gain = ratings.gain[j] / ratings.information[j] if rules.ratio and forced < 0 else buffer.gain[k]
    gain = (gain if gain > tie else 0.0) / (rows if rules.per_row else 1)
    if forced < 0 and reach(gain, error, rows, rules.per_row) < rules.min_gain:
        return _leaf(node, Stop.MIN_GAIN)
    node["stop"], node["feature"], node["gain"] = int(forced >= 0), j, gain
    return scan, k


@inline
def _split(
    sample: Sample,
    rules: Rules,
    bench: Bench,
    node: Any,
    start: int,
    end: int,
    depth: int,
    scan: Scan,
    k: int,
    used: int,
) -> tuple[int, int]:
    """Make the split. Return the routes now in use, and the rows of the largest child."""
    j, buffer = node["feature"], bench.buffer
    entries, rows, cut = sample.entries[j][start:end], sample.rows[start:end], 0.0
    if scan.kind == THRESHOLDS:
        cut = write_threshold(node, sample.x[j], rows, entries, buffer, scan, k, rules.midpoint)
    else:
        used = write_groups(node, bench.routes, used, entries, buffer, scan, k)
    deal_rows(node, bench.routes, cut, entries, rows, sample.y[start:end], buffer, bench.new_id)
    largest = 0
    for child in range(node["children"]):
        largest = max(largest, int(buffer.bounds[child + 1] - buffer.bounds[child]))
    if depth + 1 < rules.max_depth and largest >= 2 * rules.min_leaf:  # else no child will be searched
        for feature in range(len(sample.entries)):
            entries = sample.entries[feature][start:end]
            if node["children"] == 2:
                deal_in_two(entries, bench.new_id, int(buffer.bounds[1]), buffer.spare)
            else:
                deal_in_many(entries, bench.new_id, node["children"], buffer)
    return used, largest
