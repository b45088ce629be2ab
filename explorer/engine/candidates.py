"""The split search at one node, replayed on demand by the grower's own scan."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.compiled import Flags, Floats, Ints, kernel
from explorer.engine.entries import ID, sort_table
from explorer.engine.features import Feature
from explorer.engine.methods import Method, ratings_for
from explorer.engine.nodes import slack
from explorer.engine.scan import GROUP, MULTIWAY, ORDERED, SUBSETS, Buffer, Criterion, Scan, allows, in_subset
from explorer.engine.search import (
    Ratings,
    Rules,
    average_gain,
    best_candidate,
    best_feature,
    bits,
    least_rows,
    merit,
    offer,
    rate,
)
from explorer.engine.splitting import grain_between, present_left, threshold_between
from explorer.engine.table import Table
from explorer.engine.threads import blocks, each


@dataclass(frozen=True, eq=False)
class FeatureScan:
    """One feature's candidates at a node."""

    table: Table
    rules: Rules
    index: int
    rows: Ints  # the node's rows of the table
    entries: Ints
    scan: Scan
    gain: Floats  # of each candidate, as a total over the rows
    left: Ints
    codes: Ints  # the node's categories in the order scanned
    sizes: Ints  # and their rows
    best: int  # the best allowed candidate, or -1

    @property
    def feature(self) -> Feature:
        return self.table.schema.features[self.index]

    @property
    def numeric(self) -> bool:
        return not self.feature.grouped

    @property
    def multiway(self) -> bool:
        return self.scan.kind == MULTIWAY

    @property
    def least(self) -> int:
        return least_rows(self.rules, self.feature.grouped, len(self.rows))

    @cached_property
    def allowed(self) -> Flags:
        return allows(self.left, len(self.rows), self.least)

    @property
    def sorted_rows(self) -> Ints:
        """The node's rows in this feature's order, those with no value last."""
        return self.rows[self.entries & ID]

    def missing_left(self, ks: Any) -> Any:
        """Whether these candidates send the node's missing rows to the first child."""
        if self.scan.kind == SUBSETS and self.scan.gaps:
            return in_subset(ks, self.scan.groups) == 1
        return np.asarray(ks) >= self.scan.turn

    def neighbours(self, ks: Ints) -> tuple[Floats, Floats]:
        """The values either side of these cuts of a number; the upper is NaN where only gaps remain."""
        at, values = present_left(self.scan, self.left[ks], ks), self.table.x[self.index]
        return values[self.rows[self.entries[at - 1] & ID]], values[self.rows[self.entries[at] & ID]]

    def thresholds(self, ks: Ints) -> Floats:
        thresholds = np.full(len(ks), np.nan)
        if self.numeric:
            _thresholds(*self.neighbours(ks), self.rules.midpoint, thresholds)
        if self.numeric and self.rules.ratio:
            return self.table.values_below(self.index, thresholds)
        return thresholds

    def grain(self, k: int) -> int:
        low, high = self.neighbours(np.array([k]))
        return grain_between(float(low[0]), float(high[0]))

    @cached_property
    def _passed(self) -> Ints:
        return np.cumsum(self.sizes)

    def members(self, k: int, of: Any = None) -> Any:
        """The codes that candidate k sends to the first child (all, if multiway), or those items of `of`."""
        of = self.codes if of is None else of
        if self.scan.kind == ORDERED:
            return of[: np.searchsorted(self._passed, present_left(self.scan, self.left[k], k), "right")]
        return of if self.multiway else of[in_subset(k, np.arange(len(of))) == 1]

    def children(self, k: int, values: Floats) -> Ints:
        """The child that candidate k gives each of these values of the node's rows."""
        if self.multiway:
            return np.searchsorted(self.codes, values)
        left = (
            values <= self.thresholds(np.array([k]))[0] if self.numeric else np.isin(values, self.members(k))
        )
        return 1 - (left | (np.isnan(values) & self.missing_left(k)))

    def sending(self, values: Floats) -> int:
        """The candidate whose first child gets just the rows that have these values, or -1."""
        for k in np.flatnonzero(self.multiway | (self.left == len(values))).tolist():
            if not self.children(k, values).any():
                return k
        return -1

    def information(self, ks: Ints) -> Floats:
        """Split information: the entropy, in bits, of the children's shares of the rows."""
        rows = len(self.rows)
        if self.multiway:
            sizes = np.append(self.sizes, self.scan.gaps)
            return np.full(len(ks), bits(sizes[sizes > 0] / rows).sum())
        return bits(self.left[ks] / rows) + bits(1 - self.left[ks] / rows)

    @cached_property
    def penalty(self) -> float:
        """The total bits that C4.5 charges a number for its many cuts."""
        return float(np.log2(max(1, self.allowed.sum()))) if self.rules.ratio and self.numeric else 0.0


@dataclass(frozen=True, eq=False)
class Search:
    """Every feature's scan at a node, and what the rules make of them."""

    table: Table
    method: Method
    rules: Rules
    rows: Ints
    value: float
    total: float  # the node's total error
    scans: list[FeatureScan]
    ratings: Ratings

    @property
    def unit(self) -> int:
        """What totals are divided by to be in the unit of min_gain."""
        return len(self.rows) if self.rules.per_row else 1

    @property
    def error(self) -> float:
        return self.total / self.unit

    @property
    def tie(self) -> float:
        return float(slack(self.total, len(self.rows)))

    def scores(self, feature: int, ks: Any) -> Floats:
        """What is left after these candidates: the children's error, or their mean impurity."""
        left = self.total - self.scans[feature].gain[ks]
        return np.where(left > self.tie, np.minimum(left, self.total), 0.0) / self.unit

    def gains(self, feature: int, ks: Any) -> Floats:
        """What min_gain is compared with: the fall in error, or for C4.5 the gain ratio."""
        scan = self.scans[feature]
        gain = np.where(scan.gain[ks] > self.tie, scan.gain[ks], 0.0) / self.unit
        return (gain - scan.penalty / self.unit) / scan.information(ks) if self.rules.ratio else gain

    @cached_property
    def par(self) -> float:
        """The average information gain, in bits, which C4.5 demands of a feature."""
        return float(average_gain(self.ratings, self.tie)) / self.unit

    @cached_property
    def merits(self) -> Floats:
        """Each feature's best gain as the search ranks it; -inf if it cannot win."""
        floor = (self.par - 1e-3) * self.unit if self.rules.ratio else -np.inf
        return np.array([merit(self.ratings, j, self.rules, floor, self.tie) for j in range(len(self.scans))])

    @cached_property
    def winner(self) -> tuple[int, int] | None:
        """The best allowed feature and candidate, whether or not the node went on to split."""
        j = best_feature(self.ratings, len(self.scans), self.rules, self.total, len(self.rows))
        return None if j < 0 else (j, self.scans[j].best)

    @cached_property
    def ranking(self) -> list[int]:
        """The features from best to worst, the winner first."""
        first = self.winner[0] if self.winner else -1
        best = [scan.scan.best for scan in self.scans]
        return sorted(
            range(len(best)),
            key=lambda j: (j != first, -self.merits[j], -best[j], not self.scans[j].scan.size),
        )

    @property
    def tied(self) -> list[int]:
        """The other features that are as good as the winner."""
        if self.winner is None:
            return []
        return [j for j in self.ranking[1:] if self.merits[j] >= self.merits[self.winner[0]] - self.tie]


def search_rows(table: Table, method: Method, rules: Rules, rows: Ints, start: int = 0) -> Search:
    """Scan every feature for these rows. `start` is their place in the tree, which seeds a forest's draw."""
    rows = np.sort(rows).astype(np.int32, copy=False)  # in order, they read faster
    entries, y, ratings = sort_table(table, rows), table.y.take(rows), ratings_for(table)

    def scan_block(block: slice) -> tuple[float, float, list[FeatureScan]]:
        criterion, buffer, scans = method.criterion(table, len(rows)), Buffer.for_rows(len(rows)), []
        value, error = _summarise(criterion, y, rows)
        for j in range(block.start, block.stop):
            buffer = buffer._replace(gain=np.empty_like(buffer.gain), left=np.empty_like(buffer.left))
            scan, best = _rate(criterion, entries[j], buffer, rules, ratings, j, error)
            groups = np.arange(scan.groups)
            if scan.kind == ORDERED:
                groups = buffer.order[: scan.groups][::-1] & GROUP
            first = buffer.bounds[groups]
            found = _kept(buffer.gain, scan.size), _kept(buffer.left, scan.size)
            groups_found = entries[j][first] >> 32, buffer.bounds[groups + 1] - first
            scans.append(FeatureScan(table, rules, j, rows, entries[j], scan, *found, *groups_found, best))
        return value, error, scans

    results = list(each(scan_block, blocks(len(entries), entries.size // 4), entries.size // 4))
    if rules.offered < len(entries):
        offer(ratings, rules, entries, 0, len(rows), start)
        ratings.gain[~ratings.offered] = -np.inf
    value, error, _ = results[0]
    scans = [scan for *_, block in results for scan in block]
    return Search(table, method, rules, rows, value, error, scans, ratings)


def _kept(array: Ints, size: int) -> Ints:
    """The start of an array; copied only if that lets most of its memory go."""
    return array[:size].copy() if size < len(array) // 4 else array[:size]


@kernel
def _summarise(criterion: Criterion, y: Floats, rows: Ints) -> tuple[float, float]:
    return criterion.summarise(y, rows)


@kernel
def _rate(
    criterion: Criterion, entries: Ints, buffer: Buffer, rules: Rules, ratings: Ratings, j: int, error: float
) -> tuple[Scan, int]:
    rows = len(entries)
    scan = rate(criterion, entries, buffer, rules, ratings, j, error)
    least = least_rows(rules, ratings.grouped[j], rows)
    return scan, best_candidate(buffer, scan, rows, least, scan.best - slack(error, rows))


@kernel
def _thresholds(low: Floats, high: Floats, midpoint: bool, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = np.inf if high[k] != high[k] else threshold_between(low[k], high[k], midpoint)
