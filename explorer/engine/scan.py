"""The scan: the gain of every way to split one node on one feature, written into a buffer.

Growth keeps the best candidate and the charts show them all, both from this code. A gain here is
always a total over the node's rows: its error less that of the children.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from explorer.engine import heap
from explorer.engine.compiled import Floats, Ints, compile_methods, copy, inline
from explorer.engine.entries import ID, MISSING, rank
from explorer.engine.memory import CACHED, coming, scratch

THRESHOLDS, ORDERED, SUBSETS, MULTIWAY = range(4)
MOST_FOR_SUBSETS = 8
N_SUBSETS = 2**MOST_FOR_SUBSETS  # of that many categories and "missing", the first being always left
GROUP = 2**24 - 1
_UNLESS = np.array([-np.inf, 0.0])  # added to a gain, rules it out unless the index is 1


class Buffer(NamedTuple):
    """Where a scan writes. Candidate k has gain[k], and sends left[k] rows to the first child."""

    gain: Floats
    left: Ints
    bounds: Ints  # category g of the node is entries[bounds[g]:bounds[g + 1]]
    order: Ints  # the categories by target, last first; each in the bits GROUP
    ordered: Ints
    spare: Ints

    @classmethod
    def for_rows(cls, rows: int) -> "Buffer":
        size = 2 * rows + N_SUBSETS
        gain, left, bounds = scratch(size), scratch(size, np.int32), scratch(rows + 1, np.int32)
        return cls(gain, left, bounds, *(scratch(rows, np.int64) for _ in range(3)))


class Scan(NamedTuple):
    """What a scan found. Candidates from `turn` on repeat the cuts with the missing rows on the left."""

    kind: int
    size: int
    turn: int
    gaps: int  # rows with no value
    groups: int  # categories in the node, not counting "missing"
    best: float  # the greatest gain that min_leaf allows, or -inf


class Criterion(Protocol):
    """How a method measures error. Each is a named tuple of work arrays, with these methods."""

    def summarise(self, y: Floats, rows: Ints) -> tuple[float, float]:
        """Take up a node: return what it predicts and its total error. Ids are places in `y`."""

    def begin_sweep(self, entries: Ints) -> Any:
        """The running sums of a sweep over `entries`, with every row still on the right."""

    def foresee_row(self, row: int) -> None:
        """Prefetch what `move_left` will read of this row."""

    def move_left(self, sums: Any, row: int) -> Any:
        """The running sums once one more row has crossed to the left."""

    def cut_gain(self, sums: Any, left: int, rows: int) -> float:
        """The gain of cutting where `left` of the rows have crossed."""

    def target_lean(self, row: int) -> float:
        """A number for the row's target, by whose mean categories are put in order."""

    def scan_groups(
        self, entries: Ints, buffer: Buffer, groups: int, gaps: int, least: int, multiway: bool
    ) -> Scan:
        """Scan a feature of categories: `scan_ordered` or `scan_tallied`."""


class Tallied(Criterion, Protocol):
    """A criterion whose gain follows from sums that add over groups of rows."""

    def tally_room(self) -> tuple[Floats, int]:
        """Room for N_SUBSETS + 12 tallies, and how many numbers of each are in use."""

    def add_to_tally(self, entries: Ints, out: Floats) -> None:
        """Add these rows to a tally."""

    def tally_worth(self, tally: Floats, rows: int) -> float:
        """A gain is the sum of the children's worth, less the node's."""


compile_methods(Criterion)
compile_methods(Tallied)


@inline
def scan_feature(
    criterion: Criterion, entries: Ints, buffer: Buffer, grouped: bool, least: int, multiway: bool
) -> Scan:
    """Score every split of a node on one feature. Each child needs `least` rows."""
    rows = len(entries)
    if rank(entries[0]) == rank(entries[rows - 1]):
        return Scan(THRESHOLDS, 0, 0, 0, 0, -np.inf)
    gaps = 0
    while rank(entries[(rows - 1 - gaps) & ID]) == MISSING:
        gaps += 1
    if not grouped:
        return scan_cuts(criterion, entries, buffer, THRESHOLDS, 0, gaps, least)
    groups = buffer.bounds[0] = 0
    for i in range(1, rows):
        buffer.bounds[(groups + 1) & ID] = i
        groups += int(rank(entries[i & ID]) != rank(entries[(i - 1) & ID]))
    buffer.bounds[groups + 1] = rows
    groups += int(gaps == 0)
    return criterion.scan_groups(entries, buffer, groups, gaps, least, multiway)


@inline
def scan_cuts(
    criterion: Criterion, entries: Ints, buffer: Buffer, kind: int, groups: int, gaps: int, least: int
) -> Scan:
    """Cut between every two neighbouring values, with the missing rows on the right, then on the left."""
    rows, size, skip, best = len(entries), 0, 0, -np.inf
    while True:
        turn = size
        size, found = _sweep(criterion, entries, buffer, size, skip, least)
        best = max(best, found)
        if skip == gaps:
            return Scan(kind, size, turn if gaps else size, gaps, groups, best)
        copy(entries[rows - gaps :], buffer.spare)
        copy(entries[: rows - gaps], buffer.spare[gaps:])
        entries, skip = buffer.spare[:rows], gaps


@inline
def _sweep(
    criterion: Criterion, entries: Ints, buffer: Buffer, size: int, skip: int, least: int
) -> tuple[int, float]:
    """Move rows from right to left one by one, keeping a cut wherever the value changes.

    A cut between equal values is scored and then overwritten, which costs less than a branch.
    """
    rows, best = len(entries), -np.inf
    sums = criterion.begin_sweep(entries)
    last = entries[0]
    for left in range(1, rows):
        if rows > CACHED:
            criterion.foresee_row(coming(entries, left))
        sums = criterion.move_left(sums, last & ID)
        entry = entries[left & ID]
        gain, kept = criterion.cut_gain(sums, left, rows), int(((entry ^ last) > ID) & (left > skip))
        buffer.gain[size & ID], buffer.left[size & ID] = gain, left
        if allows(left, rows, least):
            best = max(best, gain + _UNLESS[kept])
        size, last = size + kept, entry
    return size, best


@inline
def allows(left: Any, rows: int, least: int) -> Any:
    """The min_leaf rule. A multiway split counts its second largest branch as `left`."""
    return (left >= least) & (rows - left >= least)


@inline
def scan_ordered(
    criterion: Criterion, entries: Ints, buffer: Buffer, groups: int, gaps: int, least: int, multiway: bool
) -> Scan:
    """Put the categories in order of their mean target, and cut between them as between numbers."""
    rows, bounds, means = len(entries), buffer.bounds, buffer.gain
    low, high = np.inf, -np.inf
    for g in range(groups):
        total = 0.0
        for i in range(bounds[g], bounds[g + 1]):
            lean = criterion.target_lean(entries[i] & ID)
            total, low, high = total + lean, min(low, lean), max(high, lean)
        means[g] = total / (bounds[g + 1] - bounds[g])
    for g in range(groups):  # means that agree to 11 digits are tied, and stay in order of code
        level = int((means[g] - low) / (high - low) * 2.0**37 + 0.5) if high > low else 0
        heap.push(buffer.order, g, level << 24 | g)
    at = 0
    for size in range(groups - 1, -1, -1):
        buffer.order[size] = g = heap.replace(buffer.order, size, buffer.order[size])
        group = entries[bounds[g & GROUP] : bounds[(g & GROUP) + 1]]
        copy(group, buffer.ordered[at:])
        at += len(group)
    copy(entries[at:], buffer.ordered[at:])
    return scan_cuts(criterion, buffer.ordered[:rows], buffer, ORDERED, groups, gaps, least)


@inline
def scan_tallied(
    criterion: Tallied, entries: Ints, buffer: Buffer, groups: int, gaps: int, least: int, multiway: bool
) -> Scan:
    """A branch a category; or every subset of a few categories; or many categories in order."""
    if multiway:
        return _scan_multiway(criterion, entries, buffer, groups, gaps, least)
    if groups <= MOST_FOR_SUBSETS:
        return _scan_subsets(criterion, entries, buffer, groups, gaps, least)
    return scan_ordered(criterion, entries, buffer, groups, gaps, least, multiway)


@inline
def _tally_group(
    criterion: Tallied, entries: Ints, buffer: Buffer, g: int, out: Floats, whole: Floats
) -> int:
    """Tally category g into `out`, add that to `whole`, and return its rows."""
    for c in range(len(out)):
        out[c] = 0.0
    criterion.add_to_tally(entries[buffer.bounds[g] : buffer.bounds[g + 1]], out)
    for c in range(len(out)):
        whole[c] = out[c] + (whole[c] if g else 0.0)
    return int(buffer.bounds[g + 1] - buffer.bounds[g])


@inline
def _scan_multiway(
    criterion: Tallied, entries: Ints, buffer: Buffer, groups: int, gaps: int, least: int
) -> Scan:
    room, width = criterion.tally_room()
    one, whole = room[0][:width], room[1][:width]
    worth, largest, second = 0.0, 0, 0
    for g in range(groups + (gaps > 0)):
        rows = _tally_group(criterion, entries, buffer, g, one, whole)
        worth += criterion.tally_worth(one, rows)
        largest, second = max(largest, rows), max(second, min(largest, rows))
    buffer.gain[0], buffer.left[0] = worth - criterion.tally_worth(whole, len(entries)), second
    return Scan(MULTIWAY, 1, 1, gaps, groups, buffer.gain[0] if second >= least else -np.inf)


@inline
def in_subset(k: Any, g: Any) -> Any:
    """1 if subset k sends category g left. Category 0 is always there, and "missing" counts as the last."""
    return (2 * k + 1) >> g & 1


@inline
def _scan_subsets(
    criterion: Tallied, entries: Ints, buffer: Buffer, groups: int, gaps: int, least: int
) -> Scan:
    """Each subset's tally is that of an earlier subset plus one category's."""
    room, width = criterion.tally_room()
    whole, right, singles = room[N_SUBSETS][:width], room[N_SUBSETS + 1][:width], N_SUBSETS + 2
    rows, parts = len(entries), groups + (gaps > 0)
    for g in range(parts):
        _tally_group(criterion, entries, buffer, g, room[singles + g][:width], whole)
    size, best, newest = (1 << (parts - 1)) - 1, -np.inf, 0
    worth = criterion.tally_worth(whole, rows)
    for k in range(size):
        newest += k >> newest
        earlier = k - ((1 << newest) >> 1)
        left = buffer.bounds[newest + 1] - buffer.bounds[newest] + (buffer.left[earlier] if k else 0)
        for c in range(width):
            room[k, c] = room[singles + newest, c] + (room[earlier, c] if k else 0.0)
            right[c] = whole[c] - room[k, c]
        gain = (
            criterion.tally_worth(room[k][:width], left) + criterion.tally_worth(right, rows - left) - worth
        )
        buffer.gain[k], buffer.left[k] = gain, left
        if allows(left, rows, least):
            best = max(best, gain)
    return Scan(SUBSETS, size, size, gaps, groups, best)
