"""Choosing which of a great many candidates to draw."""

import numpy as np

from explorer.engine.candidates import FeatureScan
from explorer.engine.compiled import Ints


def thinned(scan: FeatureScan, most: int, keep: int = -1, by_value: bool = True) -> Ints:
    """About `most` cuts, in the scan's order: the best of each stretch, and always the best of all.

    With `by_value`, more are spread evenly along the axis, so that a sparse tail keeps its shape.
    """
    if scan.scan.size <= most:
        return np.arange(scan.scan.size)
    turn, size = scan.scan.turn, scan.scan.size
    runs = [(start, end) for start, end in ((0, turn), (turn, size)) if start < end]
    parts = max(2, most // len(runs) // (1 + by_value))
    picks = [np.array([scan.best, keep])]
    for start, end in runs:
        stretch = -(-(end - start) // parts)
        whole = (end - start) // stretch * stretch
        peaks = scan.gain[start : start + whole].reshape(-1, stretch).argmax(axis=1)
        picks += [start + np.arange(0, whole, stretch) + peaks, np.array([start, end - 1])]
        if by_value:
            picks.append(_evenly(scan, start, end, parts))
    ks = np.unique(np.concatenate(picks))
    return ks[ks >= 0]


def _evenly(scan: FeatureScan, start: int, end: int, parts: int) -> Ints:
    """Bisect for the cuts nearest to even steps in value, without reading every threshold."""
    first, last = scan.neighbours(np.array([start, end - 1]))[0]
    share = np.linspace(0, 1, parts)
    wanted, low, high = first * (1 - share) + last * share, np.full(parts, start), np.full(parts, end - 1)
    while (low < high).any():
        middle = (low + high) // 2
        before = (scan.neighbours(middle)[0] < wanted) & (low < high)
        low, high = np.where(before, middle + 1, low), np.where(before, high, middle)
    return low
