"""One node of a tree under the glass: its search, and the feature and candidate being looked at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.candidates import FeatureScan, Search
from explorer.engine.compiled import Ints
from explorer.engine.conditions import candidate_branches
from explorer.engine.sides import Sides, sides
from explorer.engine.tree import Tree
from explorer.engine.weighing import score_demanded, strongest
from explorer.export.wording import condition_text
from explorer.views.charts import Trace, rows_as_dots, sample
from explorer.views.palette import CLASSES, FAINT, INK
from explorer.views.scales import Scale


@dataclass(frozen=True, eq=False)
class Inspection:
    tree: Tree
    node: int
    search: Search
    feature: int | None = None  # asked for; else the one that was split on, or the best
    pick: int | None = None  # a candidate asked for
    hidden: bool = False  # the scores are kept back until the student has guessed

    @cached_property
    def taken(self) -> tuple[int, int] | None:
        return self.tree.taken(self.node, self.search)

    @cached_property
    def scan(self) -> FeatureScan:
        scans = self.search.scans
        if self.feature is not None and self.feature < len(scans):
            return scans[self.feature]
        if self.hidden:
            return next((scan for scan in scans if scan.scan.size), scans[0])
        if not any(scan.scan.size for scan in scans):
            return scans[(self.search.table.varying or [0])[0]]
        return scans[self.taken[0] if self.taken else self.search.ranking[0]]

    @property
    def picked(self) -> bool:
        """Whether the user has singled out a candidate. A multiway feature has just the one."""
        if self.feature != self.scan.index:
            return False
        return self.scan.multiway or (self.pick is not None and self.pick < self.scan.scan.size)

    @cached_property
    def k(self) -> int:
        """The candidate on show, or -1 if the feature has none."""
        scan = self.scan
        if not scan.scan.size:
            return -1
        if self.picked:
            return 0 if scan.multiway else int(self.pick or 0)
        if self.hidden:
            return scan.scan.turn // 8
        if self.taken and self.taken[0] == scan.index:
            return self.taken[1]
        return strongest(scan)

    @cached_property
    def children(self) -> Sides:
        """The children under the candidate on show."""
        return Sides(*(part[0] for part in sides(self.search, self.scan.index, np.array([self.k]))))

    def score(self, feature: int, k: int) -> float:
        return float(self.search.scores(feature, np.array([k]))[0])

    def gain(self, feature: int, k: int) -> float:
        return float(self.search.gains(feature, np.array([k]))[0])

    def test(self, feature: int, k: int) -> str:
        """A candidate in words: its first child's condition, or for a multiway split the feature."""
        scan = self.search.scans[feature]
        return scan.feature.name if scan.multiway else condition_text(candidate_branches(scan, k)[0], 4)

    @cached_property
    def shown_rows(self) -> Ints:
        return sample(self.search.rows, 1500)

    @cached_property
    def other_rows(self) -> Ints:
        """Some rows of the other nodes, to be drawn faded."""
        rows, start = self.tree.grown_on.rows, self.tree.shape.start[self.node]
        places = sample(len(rows) - len(self.search.rows), 500)
        return rows[places + (places >= start) * len(self.search.rows)]

    def scatter(self, across: Scale) -> tuple[list[Trace], Scale]:
        """The rows against one feature, and the scale of their targets."""
        table, ours, others = self.search.table, self.shown_rows, self.other_rows
        x = table.x[self.scan.index]
        at = across.place(x[others])
        others = others[(at >= across.low) & (at <= across.end)]
        up = Scale.of_target(table, table.y[np.append(ours, others)])

        def layer(rows: Ints, colour: str, opacity: float) -> Trace:
            places = across.place(x[rows], rows), up.place(table.y[rows], rows, upright=True)
            return rows_as_dots(*places, colour, len(ours) + len(others), opacity)

        if not table.schema.classes:
            return [layer(others, FAINT, 0.45), layer(ours, INK, 0.7)], up
        tones = table.y[ours].astype(int) % len(CLASSES)
        classes = [layer(ours[tones == tone], CLASSES[tone], 0.9) for tone in np.unique(tones)]
        return [layer(others, FAINT, 0.45), *classes], up

    def demand(self) -> float | None:
        return score_demanded(self.search, self.tree.settings.min_gain)
