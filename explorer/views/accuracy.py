"""How good a model is, and what it leans on."""

from collections.abc import Mapping

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.scoring import Score, confusion
from explorer.engine.table import Schema, Table
from explorer.engine.tallies import commonest
from explorer.export.wording import number, value_text
from explorer.views.board import Panel, panel
from explorer.views.charts import axis, figure, line, padded, rows_as_dots, sample, sampled_note
from explorer.views.labels import abridged, feature_cell
from explorer.views.markup import bar, escaped, name_cell, row, shortened, table
from explorer.views.palette import MUTED, TEST, TRAINING

_MOST_CLASSES = 12


def agreement(rows: Table, score: Score, held_out: bool) -> Panel:
    """Predicted against actual: a scatter for numbers, a confusion matrix for classes."""
    whose = "test" if held_out else "training"
    if rows.schema.classes:
        return _confusion(rows, score, whose)
    shown = sample(rows.n_rows, 1000)
    actual, predicted = rows.y[shown], score.predicted[shown]
    ends = padded(np.append(actual, predicted))
    data = [
        line(ends, ends, MUTED, 1, dash="dot"),
        rows_as_dots(actual, predicted, TEST if held_out else TRAINING, 500, 0.9),
    ]
    chart = figure(data, xaxis=axis("Actual", range=ends), yaxis=axis("Predicted", range=ends))
    note = f"{whose.title()} rows; the diagonal is perfect.{sampled_note(len(shown), rows.n_rows)}"
    return panel("Predicted against actual", note, plot=chart)


def _confusion(rows: Table, score: Score, whose: str) -> Panel:
    counts, target = confusion(rows, score.predicted), rows.schema.target
    classes = len(target.labels)
    shown = commonest(counts[:classes].sum(axis=1), _MOST_CLASSES).tolist()
    names = [value_text(target, code) for code in range(classes)] + ["unseen"]
    short = abridged(tuple(names), 10)

    def cell(actual: int, predicted: int) -> str:
        n, kind = counts[actual, predicted], "hit" if actual == predicted else "miss"
        strength = 0.5 * n / max(1, counts[actual].sum()) + 0.1 * bool(n)
        return f'<span class="{kind}" style="--strength:{strength:.0%}">{n:,}</span>'

    actuals = [*shown, *range(classes, len(counts))]
    lines = [row([name_cell(names[a]), *(cell(a, p) for p in shown)]) for a in actuals]
    head = [
        "",
        *(f'<span title="{escaped(names[p])}">{escaped(shortened(short[p], 20))}</span>' for p in shown),
    ]
    note = f"{whose.title()} rows: actual down, predicted across."
    note += f" The {_MOST_CLASSES} commonest classes." if classes > _MOST_CLASSES else ""
    return panel("Confusion matrix", note, html=table(head, lines, "confusion"))


def importance_table(schema: Schema, columns: Mapping[str, Floats]) -> str:
    """Bars for each feature, ranked by the first column, which holds shares."""
    first = next(iter(columns.values()))
    lines = []
    for j in np.argsort(-first, kind="stable")[:30].tolist():
        cells = [
            bar(values[j] / max(values.max(), 1e-300), number(values[j], 3) if place else f"{values[j]:.0%}")
            for place, values in enumerate(columns.values())
        ]
        lines.append(row([feature_cell(schema, j), *cells]))
    return table(["Feature", *columns] if len(columns) > 1 else [], lines, "weights")
