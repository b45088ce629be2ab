"""One node of a tree under the glass: its search, and the feature and candidate being looked at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.candidates import FeatureScan, Search
from explorer.engine.compiled import Floats, Ints
from explorer.engine.conditions import candidate_branches
from explorer.engine.sides import Sides, sides
from explorer.engine.tree import Tree
from explorer.export.wording import condition_text, number, target_text
from explorer.views.charts import Scale, Trace, class_key, rows_as_dots, sample
from explorer.views.labels import edge_label, terse_name
from explorer.views.markup import escaped, shortened, width
from explorer.views.palette import CLASSES, FAINT, INK, class_colour
from explorer.views.terms import terms

_READOUT = 46  # the width of a candidate's name there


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
        return scan.best if scan.best >= 0 else int(scan.gain.argmax())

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

    def short_test(self, k: int) -> str:
        """A two-way candidate on the feature on show, in words that fit the readout."""
        text = self.test(self.scan.index, k)
        if width(text) <= _READOUT:
            return text
        left = edge_label(candidate_branches(self.scan, k)[0], 30)
        return f"{terse_name(self.tree.schema, self.scan.index, 18)}: {left}"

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
        others = others[
            np.abs(across.place(x[others]) - across.low / 2 - across.end / 2)
            <= across.end / 2 - across.low / 2
        ]
        up = Scale.of_target(table, table.y[np.append(ours, others)])

        def layer(rows: Ints, colour: str, opacity: float) -> Trace:
            places = across.place(x[rows], rows), up.place(table.y[rows], rows, 0.7548776662)
            return rows_as_dots(*places, colour, len(ours) + len(others), opacity)

        if not table.schema.classes:
            return [layer(others, FAINT, 0.45), layer(ours, INK, 0.7)], up
        tones = table.y[ours].astype(int) % len(CLASSES)
        return [
            layer(others, FAINT, 0.45),
            *(layer(ours[tones == t], CLASSES[t], 0.9) for t in np.unique(tones)),
        ], up

    def demand(self) -> float | None:
        """The score that a candidate must get down to, where tolS sets one."""
        least = self.tree.settings.min_gain
        return self.search.error - least if least and not self.tree.method.ratio else None

    def readout(self, names: list[str], ks: Ints, found: Sides) -> dict[str, Any]:
        """The line that follows the pointer: a candidate, its two sides, and their sum."""
        search, tree, scan = self.search, self.tree, self.scan
        columns: list[Any] = [[escaped(shortened(name, _READOUT)) for name in names]]

        def field(values: Any) -> str:
            columns.append(values)
            return f"{{{len(columns) - 1}}}"

        def numbers(values: Floats) -> str:
            return field([number(value) for value in values.tolist()])

        parts = []
        for side, kind in enumerate(("left", "right")):
            text = field([f"{rows:,} row{'s' * (rows > 1)}" for rows in found.rows[:, side].tolist()])
            if tree.schema.classes:
                present = np.flatnonzero(found.detail[0].sum(axis=0))[:24]
                mix = (
                    f'<i style="flex:{field(found.detail[:, side, c])};background:{class_colour(c)}"></i>'
                    for c in present
                )
                text += f' <span class="mix">{"".join(mix)}</span>'
            elif tree.method.leaf != "line":
                text += f", {terms(tree.method).fit} " + field(
                    [target_text(tree, v) for v in found.value[:, side].tolist()]
                )
            if not self.hidden:
                amount = found.impurity() if tree.schema.classes else found.error
                text += f"{' ' if tree.schema.classes else ', error '}<b>{numbers(amount[:, side])}</b>"
            parts.append(
                f'<span class="side {"" if tree.schema.classes else kind}">{kind.title()}: {text}</span>'
            )
        head = "<b>{0}</b>"
        if not self.hidden:
            head += f" → {terms(tree.method).score} <b>{numbers(search.scores(scan.index, ks))}</b>"
            head += (
                f", {'gain ratio' if tree.method.ratio else 'gain'} "
                f"<b>{numbers(search.gains(scan.index, ks))}</b>"
            )
        head += f' <span class="muted">{field(np.where(scan.allowed[ks], "", "(tolN forbids it)"))}</span>'
        return {"readout": f"<div>{head}</div><div class='sides'>{''.join(parts)}</div>", "columns": columns}

    def key(self) -> str:
        return class_key(self.tree.schema.target) if self.tree.schema.classes else ""
