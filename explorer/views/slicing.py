"""Where a fit is drawn: its axes, its rows, and what the other features are held at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.compiled import Floats, Ints
from explorer.engine.slices import Grid, Model, grid
from explorer.engine.table import Table
from explorer.engine.tree import Tree
from explorer.export.wording import among, exact, value_text
from explorer.views.board import Figure
from explorer.views.charts import (
    MOST_POINTS,
    Trace,
    class_key,
    figure,
    padded,
    rows_as_dots,
    sample,
    sampled_note,
)
from explorer.views.labels import feature_name
from explorer.views.markup import escaped, shortened, width
from explorer.views.palette import FAINT, INK, MUTED, ON_BRIGHT, PAPER, VALUES, Colours
from explorer.views.scales import Scale

_LINES = 1200  # most cells along one feature
_SQUARES = 160  # and along each of two


def default_features(model: Model, table: Table) -> list[int]:
    """The one or two features to draw along: the most important, but for those with too many categories."""
    varying = table.varying or [0]
    if len(varying) <= 2:
        return varying
    ranked = sorted(varying, key=lambda j: -model.importance[j])
    legible = [j for j in ranked if table.schema.features[j].n_codes <= 14 and model.importance[j]]
    return legible[:2] or ranked[:2]


@dataclass(frozen=True, eq=False)
class Slice:
    """Where a fit is drawn: along `features`, with the others held at typical values."""

    table: Table
    features: Sequence[int]
    lit: Ints | None = None  # the rows of a selected node
    fixed: Floats | None = None  # where to hold the others instead
    only: Ints | None = None  # the rows to draw, instead of a sample

    @cached_property
    def held(self) -> Floats:
        """Typical of the lit rows, if any, so that the slice passes through their node."""
        table = self.table
        if self.fixed is not None:
            return self.fixed
        if self.lit is None or set(table.varying) <= set(self.features):
            return table.typical
        rows = sample(self.lit, 5000)
        return Table(table.schema, table.x[:, rows], table.y[rows]).typical

    @cached_property
    def rows(self) -> Ints:
        """The rows drawn. A small lit node is drawn whole."""
        rows = sample(self.table.n_rows) if self.only is None else self.only
        return rows if self.lit is None else np.union1d(rows, sample(self.lit, 300))

    @cached_property
    def scales(self) -> list[Scale]:
        """The two axes. With one feature the second is the target."""
        scales = [Scale.of(self.table, j, gaps=len(self.features) == 1) for j in self.features]
        if self.table.n_rows > MOST_POINTS and self.lit is None:
            scales = [self._trimmed(j, scale) for j, scale in zip(self.features, scales, strict=True)]
        return scales if len(scales) == 2 else [*scales, Scale.of_target(self.table, self.table.y[self.rows])]

    def _trimmed(self, j: int, scale: Scale) -> Scale:
        """In a large table, one stray row should not squash all the others into a corner."""
        if scale.codes is not None or scale.gaps:
            return scale
        low, high = padded(np.sort(self.table.x[j][sample(self.table.n_rows)])[1:-1], 0.1)
        return replace(scale, low=max(low, scale.low), high=min(high, scale.high))

    def as_curve(self, model: Model) -> bool:
        """Whether a fit is drawn as a height along one feature, and not as coloured regions."""
        return len(self.features) == 1 and not model.schema.classes

    def cells(self, trees: Sequence[Tree], most: int | None = None) -> Grid:
        flat = len(self.features) == 1
        most = most or (_LINES if flat else _SQUARES)
        least = 40 if not flat and trees[0].method.leaf == "line" else 1
        return grid(trees, self.table, self.features, self.held, most, least)

    def places(self, rows: Ints) -> tuple[Floats, Floats]:
        columns = [*(self.table.x[j][rows] for j in self.features), self.table.y[rows]]
        return self.scales[0].place(columns[0], rows), self.scales[1].place(columns[1], rows, upright=True)

    def points(self, colours: Colours, opacity: float = 0.75) -> list[Trace]:
        """The rows; coloured by their target wherever the height does not show it."""
        table, rows = self.table, self.rows
        x, y = self.places(rows)
        bright = np.ones(len(rows), bool) if self.lit is None else np.isin(rows, self.lit)
        traces = [rows_as_dots(x[~bright], y[~bright], FAINT, len(rows), 0.4)]
        if len(self.features) == 1 and not colours.classes:
            colour = MUTED if self.lit is None else INK
            return [*traces, rows_as_dots(x[bright], y[bright], colour, len(rows), opacity)]
        levels, ring = colours.levels(table.y[rows]), PAPER if colours.classes else ON_BRIGHT
        for tone in np.unique(levels[bright]).tolist():
            ours = bright & (levels == tone)
            traces.append(rows_as_dots(x[ours], y[ours], colours.swatches[tone], len(rows), 1, ring=ring))
        return traces

    def figure(self, data: list[Trace], **layout: Any) -> Figure:
        across, up = self.scales
        return figure(data, xaxis=across.axis(), yaxis=up.axis(True), **(across.gap_strip() | layout))

    def note(self, cells: Grid, brief: bool = False) -> str:
        """Says where the other features are held, and whatever was thinned."""
        others = [j for j in self.table.varying if j not in self.features]
        if brief:
            held = " Other features are held at typical values." if others else ""
            return held + " A sample of rows." * (len(self.rows) < self.table.n_rows)
        text = self._held_text(others) if others else ""
        text += "" if cells.exact else " Finer detail and rarer categories are left out."
        drawn = np.count_nonzero(~np.isnan(self.places(self.rows)).any(axis=0))
        return text + sampled_note(int(drawn), self.table.n_rows)

    def _held_text(self, others: list[int]) -> str:
        """As many of these features' values as two lines hold."""
        table = self.table
        held = [f"{feature_name(table.schema, j, 18)} = {_rough(table, j, self.held[j])}" for j in others[:6]]
        while len(held) > 1 and width(", ".join(held)) > 100:
            held.pop()
        rest = len(others) - len(held)
        more = f", and {rest} more at their median or commonest value" if rest else ""
        return f" Held: {', '.join(held)}{more}."

    def key(self, tree: Tree) -> str:
        target, colours = self.table.schema.target, Colours(tree)
        if colours.classes or len(self.features) == 1:
            return class_key(target)
        stops, ends = ",".join(VALUES[::4] + VALUES[-1:]), (colours.low, colours.high)
        ramp = f'<i class="ramp" style="background:linear-gradient(90deg,{stops})"></i>'
        low, high = (escaped(among(end, colours.high - colours.low, 3)) for end in ends)
        return f'<span class="key">{escaped(shortened(target.name, 24))}: {low} {ramp} {high}</span>'


def _rough(table: Table, j: int, value: float) -> str:
    feature = table.schema.features[j]
    if feature.kind == "number" and not feature.grouped and len(exact(value)) > 8:
        return among(value, float(table.bounds[j, 1] / 2 - table.bounds[j, 0] / 2), 3)
    return shortened(value_text(feature, value), 26)
