"""Text -> numbers, however a spreadsheet or a locale has dressed them."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.cells import parts_of

EXACT = 2**53  # past this, float64 merges neighbouring whole numbers

_COMMON_MARKS = pa.array(["", "NA", "N/A", "n/a", "NULL", "null", "None", "?", "-", "#N/A"])
_NULL = pa.scalar(None, pa.large_string())
_MONEY = "[$€£¥]"
_UNITS = (
    f"%|{_MONEY}|[kcmμ]?m[23]?|[kmμ]?g|m?[lL]|m?s|min|h|lbs?|km/h|mph|°[CF]?|kWh?"
    "|万?元|岁|天|米|厘米|公里|克|公斤|千克|平方?米"
)
_DRESSED = (
    rf"^(?P<sign>[-+(]?)(?P<money>{_MONEY}?) ?(?P<body>[-+]?[0-9.,][0-9.,' ’]*?(?:[eE][-+]?[0-9]+)?)"
    rf" ?(?P<unit>{_UNITS}|)(?P<close>[-)]?)$"
)


def _pattern(point: str, group: str) -> str:
    thousands = f"[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return f"[-+]?(?:(?:[0-9]+|{thousands}|{lakhs})(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]+)?"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Numbers(NamedTuple):
    """`values` has NaN where a cell is no number. `undecided` is a cell that has two readings."""

    values: np.ndarray
    decimal: str | None
    unit: str
    grouped: bool
    undecided: str | None


def plain_numbers(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]] | None:
    """The correctly rounded values and the gap marks met, if every other cell is a bare number."""
    try:
        _floats(column[:100])  # a cast is slow to fail, so text should fail on a few cells
        return _floats(column)
    except pa.ArrowInvalid:
        return None


def _floats(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    values, marks = [], set[str]()
    for chunk in column.chunks:
        if not marks:  # once a mark has been met, more are likely
            with suppress(pa.ArrowInvalid):
                values.append(chunk.cast(pa.float64()))
                continue
        gaps = pc.is_in(chunk, _COMMON_MARKS)
        marks.update(pc.unique(chunk.filter(gaps)).drop_null().to_pylist())
        values.append(pc.if_else(gaps, _NULL, chunk).cast(pa.float64()))
    return np.concatenate([part.to_numpy(zero_copy_only=False) for part in values]), sorted(marks)


def all_whole(values: np.ndarray) -> bool:
    """Whether nothing but gaps stands between the values and whole numbers."""
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def code_among(column: pa.ChunkedArray, values: np.ndarray) -> str | None:
    """A cell of digits that would lose something as a number: a leading zero, or its last digits."""
    zeros = column.filter(pc.starts_with(column, "0"))
    long = column.filter(pa.array(huge)) if (huge := np.abs(values) >= EXACT).any() else column[:0]
    for cells, pattern in (zeros, "^0[0-9]+$"), (long, "^-?[0-9]+$"):
        if len(codes := cells.filter(pc.match_substring_regex(cells, pattern))):
            return str(codes[0].as_py())
    return None


def decimal_mark(cells: pa.Array) -> str | None:
    """The mark that most of the cells with only one reading use. 1,234 has two, and 12,5 has one."""
    point, comma = (pc.match_substring_regex(cells, f"^{_PATTERNS[mark]}$") for mark in ".,")
    points, commas = len(cells.filter(pc.and_not(point, comma))), len(cells.filter(pc.and_not(comma, point)))
    return "," if commas > points else "." if points else None


def parse_numbers(cells: pd.Series, decimal: str | None, usual: dict[str, str]) -> Numbers:
    """Read distinct cells. Where they leave the mark open, `usual` maps the sign they show to the mark."""
    sign, money, body, unit, close = parts_of(cells, _DRESSED)
    unit = money + unit
    shared = str(unit[body != ""].mode().iloc[0]) if (body != "").any() else ""
    bare = (unit == "") & (shared != "%")
    signed = (sign + close).isin(["", "+", "-", "()"])  # accounts write -50 as (50) or 50-
    signed &= (close != "-") | (body.str.len() > 1)  # but 2- is a grade
    body = (sign + close).replace("()", "-") + body.where(((unit == shared) | bare) & signed, "")

    decimal, undecided = decimal or decimal_mark(pa.array(body)), None
    if decimal is None:
        open_cells = body[body.str.contains("[.,]") & body.str.fullmatch(_PATTERNS["."])]
        if len(open_cells):
            decimal = usual.get("," if "," in open_cells.iloc[0] else ".")
            undecided = None if decimal else str(cells.iloc[open_cells.index[0]])

    mark = decimal or "."
    body = body.where(body.str.fullmatch(_PATTERNS[mark]))
    digits = body.str.replace(f"[{',' if mark == '.' else '.'} '’]", "", regex=True)
    grouped = bool((digits.str.len() < body.str.len()).any())
    digits = digits.str.replace(",", ".")
    if shared == "%":
        digits = digits.mask(digits.str.contains("[eE]")) + "e-2"
    digits = digits.mask(cells.str.fullmatch(r"(?i)[-+]?inf(?:inity)?").to_numpy(), cells.to_numpy())
    values = pa.array(digits).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return Numbers(values, decimal, shared, grouped, undecided)
