"""A column of text -> numbers, dates or categories, with an account of every cell that changed meaning."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables import cells, dates, numbers
from explorer.tables.categories import categories
from explorer.tables.cells import looks_like_value
from explorer.tables.reading import Column, Overrides, listed, quoted

Typed = tuple[Any, Column]  # an array for the frame, and the account of it

_ODD_SHARE = 0.05  # more odd cells than this, and the column stays categories
_FEW_LEVELS = 12


@dataclass(frozen=True)
class Context:
    """What a column takes from its file: row numbers, overrides, and the mark that 1,234 or 1.234 implies."""

    rows: np.ndarray
    given: Overrides
    usual_mark: dict[str, str]


def type_text(name: str, column: pa.ChunkedArray, context: Context) -> Typed:
    """Give a column of text its type."""
    given, wanted = context.given, context.given.types.get(name)
    if given.missing:
        marked = pc.is_in(pc.utf8_trim_whitespace(column), pa.array(given.missing, column.type))
        column = pc.if_else(marked, "", column)
    if wanted == "category":
        return categories(name, column)
    points = given.decimal == "." or (not given.decimal and context.usual_mark.get(".") == ".")
    if wanted != "date" and points and (plain := numbers.plain_numbers(column)):
        values, marks = plain
        if not any(marks) or not np.isnan(values).all():
            values, about = _numbers(name, column, values, wanted)
            return values, _noting_marks(about, marks)
    if wanted != "number" and not column.null_count and (times := dates.plain_dates(column)) is not None:
        return times, Column(name, "date", 0, date_order="ymd")
    if wanted is None and not _might_be_values(column):
        return categories(name, column)
    return _parsed(name, column, context)


def type_stored(name: str, column: pa.ChunkedArray, context: Context) -> Typed:
    """Keep the type that a Parquet file gives a column, unless an override names another."""
    kind = "date" if pa.types.is_timestamp(column.type) else "number"
    kind = "category" if pa.types.is_large_string(column.type) else kind
    wanted = context.given.types.get(name, kind)
    whole = pa.types.is_integer(column.type)
    exact = not whole or np.abs(column.to_numpy().astype(float)).max() < numbers.EXACT
    empty = column.null_count == len(column)
    if kind == wanted != "category" and not context.given.missing and (exact or empty):
        values = column.to_numpy().copy()
        return values, Column(name, kind, int(pd.isna(values).sum()))
    if not whole:
        context = replace(context, given=replace(context.given, types={name: wanted}))
    if kind == "number":
        context = replace(context, given=replace(context.given, decimal="."))
    return type_text(name, column.cast(pa.large_string()), context)


def _might_be_values(column: pa.ChunkedArray) -> bool:
    """A cheap look that spares most columns of words the parsers."""
    sample = {cell: n for cell, n in Counter(cells.spread(column)).items() if not cells.is_gap_mark(cell)}
    hopeful = sum(n for cell, n in sample.items() if re.match(r"[\d.$€£¥-]", cell) or looks_like_value(cell))
    return sum(sample.values()) < 20 or 4 * hopeful > sum(sample.values())


def _distinct(column: pa.ChunkedArray) -> tuple[pd.Series, np.ndarray]:
    """The tidied distinct cells, and the place of each row's cell among them."""
    encoded = column.fill_null("").combine_chunks().dictionary_encode()
    return cells.tidied(pd.Series(encoded.dictionary, dtype="str")), encoded.indices.to_numpy()


def _numbers(name: str, column: pa.ChunkedArray, values: np.ndarray, wanted: str | None) -> Typed:
    gaps, whole = int(np.isnan(values).sum()), numbers.all_whole(values)
    if whole and not wanted and (code := numbers.code_among(column, values)):
        array, about = categories(name, column)
        return array, about.noting(f"holds codes such as {quoted(code)}, so it was read as categories")
    about = Column(name, "number", gaps, decimal=None if whole else ".")
    if gaps == len(values):
        return values, about.noting("is empty")
    if whole and not gaps and np.abs(values).max() < numbers.EXACT:
        return values.astype(np.int64), about
    return values, about


def _parsed(name: str, column: pa.ChunkedArray, context: Context) -> Typed:
    """Try the distinct cells as numbers and as dates, and take the type that nearly all rows fit."""
    given, wanted = context.given, context.given.types.get(name)
    levels, codes = _distinct(column)
    counts = np.bincount(codes)
    gap = (levels.str.lower().isin(cells.GAP_MARKS) | levels.isin(cells.ERRORS)).to_numpy()
    text, filled = cells.narrowed(levels), counts[~gap].sum()

    kind, found = "number", numbers.parse_numbers(text, given.decimal, context.usual_mark)
    parsed: numbers.Numbers | dates.Dates = found
    if wanted == "date" or (not wanted and 2 * counts[~np.isnan(found.values)].sum() < filled):
        kind, parsed = "date", dates.parse_dates(text, given.date_order)
    odd = pd.isna(parsed.values) & ~gap
    odd_count = int(counts[odd].sum())
    if not wanted and 2 * odd_count >= filled and (levels != "").any():
        return categories(name, column)
    if parsed.undecided:
        array, about = categories(name, column)
        return array, replace(about, question=_question(name, kind, parsed.undecided))

    places = np.flatnonzero(odd[codes])[:100]
    odd_cells = tuple((int(context.rows[i]), str(levels.iloc[codes[i]])) for i in places)
    named = listed([f"row {row:,} {quoted(value)}" for row, value in odd_cells], odd_count)
    if not wanted and not _few(counts[odd], counts[~odd & ~gap]):
        array, about = categories(name, column)
        about = about.noting(f"was read as categories, because some cells are not {kind}s: {named}")
        return array, replace(about, odd_count=odd_count, odd_cells=odd_cells)

    values = parsed.values[codes]
    if isinstance(parsed, dates.Dates):
        about = Column(name, "date", int(np.isnat(values).sum()), date_order=parsed.order)
        about = about.noting(*["has times with zones, which were converted to UTC"] * parsed.zoned)
    else:
        values, about = _numbers(name, pa.chunked_array([pa.array(text)]).take(codes), values, wanted)
        if about.type == "category":
            return categories(name, column)[0], about
        about = replace(about, decimal=parsed.decimal).noting(*_dress(parsed))
    about = _noting_marks(about, levels[gap].unique().tolist())
    if odd_count:
        about = about.noting(f"has cells that are not {kind}s, read as gaps: {named}")
    return values, replace(about, odd_count=odd_count, odd_cells=odd_cells)


def _few(odd: np.ndarray, fitting: np.ndarray) -> bool:
    """Whether odd cells are slips. One that repeats among few levels, as 3+ among 0, 1, 2, is a level."""
    if not len(odd):
        return True
    level = odd.max() > 1 and len(fitting) <= _FEW_LEVELS
    return not level and odd.sum() <= min(max(2, _ODD_SHARE * fitting.sum()), fitting.sum() / 3)


def _dress(parsed: numbers.Numbers) -> list[str]:
    said = {
        "was read with a decimal comma": parsed.decimal == ",",
        "was read without its thousands separators": parsed.grouped,
        "holds percentages, read as fractions (12% is 0.12)": parsed.unit == "%",
        f"was read as numbers, without the unit {quoted(parsed.unit)}": parsed.unit not in ("", "%"),
    }
    return [sentence for sentence, applies in said.items() if applies]


def _question(name: str, kind: str, cell: str) -> str:
    if kind == "date":
        doubt = "the order of day and month is ambiguous. Set date_order to dmy, mdy or ymd"
    else:
        doubt = "the mark is ambiguous: it may set off decimals or thousands. Set decimal to “.” or “,”"
    return f"In {quoted(name)}, cells such as {quoted(cell)} can be read in two ways: {doubt}."


def _noting_marks(about: Column, marks: list[str]) -> Column:
    if about.type == "category" or not any(marks):
        return about
    shown = listed([quoted(mark) for mark in marks if mark])
    return about.noting(f"has {shown} among its {about.type}s, read as gaps")
