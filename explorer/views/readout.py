"""The line that follows the pointer over a search: a candidate, its two sides, and their sum."""

from typing import Any

import numpy as np

from explorer.engine.compiled import Floats, Ints
from explorer.engine.conditions import candidate_branches
from explorer.engine.sides import Sides
from explorer.export.wording import count, number, target_text
from explorer.views.inspection import Inspection
from explorer.views.labels import terse_condition
from explorer.views.markup import escaped, shortened, width
from explorer.views.palette import class_colour
from explorer.views.terms import terms

_NAME = 46  # the width of a candidate's name
_MOST_CLASSES = 24


class _Columns(list[Any]):
    """What changes from one candidate to the next. Adding a column returns the field that stands for it."""

    def field(self, values: Any) -> str:
        self.append(values)
        return f"{{{len(self) - 1}}}"

    def numbers(self, values: Floats) -> str:
        return f"<b>{self.field([number(value) for value in values.tolist()])}</b>"


def readout(look: Inspection, names: list[str], ks: Ints, found: Sides) -> dict[str, Any]:
    """The `readout` and `columns` of a pointer over the candidates `ks`, whose children are `found`."""
    search, scan, method, columns = look.search, look.scan, look.tree.method, _Columns()
    head = f"<b>{columns.field([escaped(shortened(name, _NAME)) for name in names])}</b>"
    sides = "".join(_side(look, found, side, columns) for side in (0, 1))
    if not look.hidden:
        head += f" → {terms(method).score} {columns.numbers(search.scores(scan.index, ks))}"
        head += f", gain{' ratio' * method.ratio} {columns.numbers(search.gains(scan.index, ks))}"
    forbidden = columns.field(np.where(scan.allowed[ks], "", "(tolN forbids it)"))
    head += f' <span class="muted">{forbidden}</span>'
    return {"readout": f"<div>{head}</div><div class='sides'>{sides}</div>", "columns": list(columns)}


def _side(look: Inspection, found: Sides, side: int, columns: _Columns) -> str:
    tree, kind = look.tree, ("left", "right")[side]
    text = f"{kind.title()}: {columns.field([count(rows, 'row') for rows in found.rows[:, side].tolist()])}"
    if tree.schema.classes:
        present = np.flatnonzero(found.detail[0].any(axis=0))[:_MOST_CLASSES]
        mix = "".join(
            f'<i style="flex:{columns.field(found.detail[:, side, c])};background:{class_colour(c)}"></i>'
            for c in present
        )
        impurity = "" if look.hidden else f" {columns.numbers(found.impurity()[:, side])}"
        return f'<span class="side ">{text} <span class="mix">{mix}</span>{impurity}</span>'
    if tree.method.leaf != "line":
        values = [target_text(tree, value) for value in found.value[:, side].tolist()]
        text += f", {terms(tree.method).fit} {columns.field(values)}"
    error = "" if look.hidden else f", error {columns.numbers(found.error[:, side])}"
    return f'<span class="side {kind}">{text}{error}</span>'


def group_name(look: Inspection, k: int) -> str:
    """A split of categories, in words that fit."""
    scan = look.scan
    if width(text := look.test(scan.index, k)) <= _NAME:
        return text
    return terse_condition(look.tree.schema, candidate_branches(scan, k)[0])
