"""Running the grower: subtrees go to whichever thread is free, and their nodes are joined in order."""

import threading
from concurrent.futures import FIRST_COMPLETED, wait
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.compiled import Floats, Ints, Records
from explorer.engine.grower import WAITING, Bench, Job, grow_nodes
from explorer.engine.memory import scratch
from explorer.engine.methods import UNLIMITED, Method, ratings_for
from explorer.engine.nodes import NODE
from explorer.engine.scan import Buffer
from explorer.engine.search import Rules
from explorer.engine.splitting import Sample
from explorer.engine.table import Table
from explorer.engine.threads import SMALL, pool, report, threads_for

_KEPT = 100_000  # rows; a much larger work space is given up once the jobs have become small


class Piece(NamedTuple):
    """Consecutive nodes of the tree, written from `slot` on."""

    slot: int
    size: int
    routes: Ints
    waiting: Records


def grow_sample(
    table: Table, method: Method, rules: Rules, rows: Ints, entries: Ints, force: tuple[int, int] = (-1, 0)
) -> tuple[Records, Ints]:
    """Grow a tree's nodes and routes. `rows` ends up in the order of the leaves, and `entries` is used up.

    `force` names a feature and one of its candidates, which the root must take.
    """
    n = len(rows)
    sample = Sample(table.x, rows, table.y[rows], entries)
    nodes = np.empty(2 * n, NODE)  # pages that are never written take no memory
    threads = threads_for(entries.size)
    shared = entries.size >= SMALL * (1 if threads > 1 else 100)  # alone, only to free the top's work space
    share = max(n // 32, SMALL // 8 // len(entries)) if shared else UNLIMITED
    spaces: dict[int, tuple[int, Any, Bench]] = {}  # each thread's, with the rows that it has room for
    rivals: dict[int, Floats] = {}
    kept = min(n, max(_KEPT, n // 16))  # one work space of this size serves all the small jobs

    def run(stack: Records) -> Piece:
        thread, need, slot = threading.get_ident(), _rows(stack), int(stack["slot"][-1])
        if thread not in spaces or not need <= spaces[thread][0] <= max(8 * need, kept):
            spaces.pop(thread, None)
            known = rivals.setdefault(thread, np.full(rules.max_leaves, -np.inf))
            room = max(need, kept)
            spaces[thread] = room, method.criterion(table, room), _bench(table, room, known)
        _, criterion, bench = spaces[thread]
        bench.stack[: len(stack)] = stack
        job = Job(len(stack), share, *(force if slot == 0 else (-1, 0)))
        size, used, waiting = grow_nodes(criterion, sample, rules, bench, job, nodes[slot:])
        return Piece(slot, size, bench.routes[:used].copy(), bench.stack[:waiting].copy())

    pieces = [run(np.array([(0, n, 0, 0, np.inf)], WAITING))]
    if len(pieces[0].waiting):
        spaces.clear()
        with pool(threads) as workers:
            running = {workers.submit(run, half): _rows(half) for half in _halves(pieces[0].waiting)}
            while running:
                report(1 - sum(running.values()) / n)
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    del running[future]
                    pieces.append(future.result())
                    halves = _halves(pieces[-1].waiting)
                    running |= {workers.submit(run, half): _rows(half) for half in halves}
    size, routes = _close_up(nodes, pieces)
    nodes.resize(size, refcheck=False)
    if method.ratio:
        for j in np.unique(nodes["feature"][np.isfinite(nodes["threshold"])]):
            cuts = nodes["feature"] == j
            nodes["threshold"][cuts] = table.values_below(j, nodes["threshold"][cuts])
    return nodes, routes


def _bench(table: Table, rows: int, rivals: Floats) -> Bench:
    """Half of the routes' room holds any one split, so the grower hands back when half is used."""
    codes = max(feature.n_codes for feature in table.schema.features)
    routes = np.empty(2 * (min(codes, rows) + 2) + (8 * rows if codes else 0), np.int64)
    buffers, stack = (Buffer.for_rows(rows), Buffer.for_rows(rows)), scratch(rows + 1, WAITING)
    return Bench(buffers, ratings_for(table), scratch(rows, np.uint32), stack, routes, rivals)


def _rows(stack: Records) -> int:
    return int(stack["end"][0] - stack["start"][-1])


def _halves(stack: Records) -> list[Records]:
    """Part a stack into two of about equal rows."""
    if len(stack) < 2:
        return [stack] if len(stack) else []
    at = 1 + int(np.abs(stack["end"][1:] - (stack["start"][-1] + _rows(stack) / 2)).argmin())
    return [stack[:at], stack[at:]]


def _close_up(nodes: Records, pieces: list[Piece]) -> tuple[int, Ints]:
    """Move the pieces together. Return the number of nodes, and their routes as one array."""
    pieces.sort(key=lambda piece: piece.slot)
    raw, width = nodes.view(np.int64), NODE.itemsize // 8  # NumPy moves a flat slice with no copy between
    size = used = 0
    for piece in pieces:
        words = piece.size * width
        raw[size * width :][:words] = raw[piece.slot * width :][:words]
        if len(piece.routes):
            at = nodes["routes"][size : size + piece.size]
            at[at >= 0] += used
        size, used = size + piece.size, used + len(piece.routes)
    return size, np.concatenate([piece.routes for piece in pieces])
