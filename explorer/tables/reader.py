"""A file or its bytes -> a typed DataFrame, with an account of how it was read."""

import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer import limits
from explorer.errors import InputError
from explorer.tables.columns import Context, type_stored, type_text
from explorer.tables.delimited import read_text
from explorer.tables.layout import Layout, lay_out
from explorer.tables.names import distinct_names
from explorer.tables.numbers import decimal_mark
from explorer.tables.parquet import read_parquet
from explorer.tables.reading import Overrides, Reading, listed, quoted
from explorer.tables.source import Source, format_of, load
from explorer.tables.workbook import read_workbook


def read_table(source: Source, **overrides: Any) -> pd.DataFrame:
    """Read delimited text, a workbook or Parquet. Headerless columns are x0, x1, …, y.

    A column with two readings is an `InputError`, and cells that did not fit their column's type give
    a warning. `inspect_table` reports both instead, and `Overrides` lists the overrides.
    """
    reading = inspect_table(source, **overrides)
    if reading.questions:
        raise InputError(reading.questions[0])
    for column in reading.columns:
        if column.odd_count:
            warnings.warn(column.notes[-1], stacklevel=2)
    return reading.frame


def inspect_table(source: Source, **overrides: Any) -> Reading:
    """Read a table, and say how it was read and what was skipped, renamed or retyped."""
    given, notes = Overrides.checked(overrides), list[str]()
    data = load(source)
    layout, how = _find_table(data, given, notes)
    table = layout.table
    limits.check_shape(table.num_rows, table.num_columns)
    if unknown := [quoted(str(name)) for name in given.types.keys() - set(table.column_names)]:
        raise InputError(f"types names {listed(unknown)}, but the columns are {listed(table.column_names)}.")

    context = Context(layout.rows, given, _usual_mark(table, how.get("delimiter")))
    type_column = type_stored if how["format"] == "parquet" else type_text
    with ThreadPoolExecutor(pa.cpu_count() if table.num_rows > 2_000 else 1) as pool:
        typed = list(pool.map(type_column, table.column_names, table.columns, [context] * table.num_columns))
    columns = tuple(about for _, about in typed)
    marks = [column.decimal for column in columns if column.decimal]
    orders = sorted(column.date_order for column in columns if column.date_order)
    return Reading(
        frame=pd.DataFrame({about.name: values for values, about in typed}, copy=False),
        columns=columns,
        notes=(*notes, *(note for column in columns for note in column.notes)),
        questions=tuple(column.question for column in columns if column.question),
        header=layout.header,
        first_row=int(layout.rows[0]),
        last_row=int(layout.rows[-1]),
        decimal=given.decimal or max(marks, key=Counter(marks).__getitem__, default=None),
        date_order=given.date_order or next(iter(orders), None),
        **how,
    )


def _find_table(data: bytes, given: Overrides, notes: list[str]) -> tuple[Layout, dict[str, Any]]:
    how: dict[str, Any] = {"format": given.format or format_of(data)}
    if how["format"] == "parquet":
        table = read_parquet(data, notes)
        if not table.num_rows or not table.num_columns:
            raise InputError("This Parquet file has no rows of plain values. Choose one that holds a table.")
        table = table.rename_columns(distinct_names(table.column_names, given, notes))
        return Layout(table, np.arange(1, table.num_rows + 1), None), how
    if how["format"] == "workbook":
        cells, how["sheets"], how["sheet"] = read_workbook(data, given, notes)
    else:
        cells, how["encoding"], how["delimiter"] = read_text(data, given, notes)
    return lay_out(cells, how.get("delimiter"), given, notes), how


def _usual_mark(table: pa.Table, delimiter: str | None) -> dict[str, str]:
    """The decimal mark to assume for a column of cells like 1.234, and for one of cells like 1,234.

    Other columns settle it. Failing them, a comma-separated file has decimal points, and one with
    semicolons may have either.
    """
    texts = [column for column in table.columns[:100] if pa.types.is_large_string(column.type)]
    top = [cell.strip() for column in texts for cell in column[:50].to_pylist() if cell]
    mark = decimal_mark(pa.array(top, pa.string()))
    if mark == ",":
        return {".": ",", ",": ","} if delimiter == ";" else {",": ","}
    if mark == "." or delimiter == ",":
        return {".": ".", ",": "."}
    return {} if delimiter == ";" else {".": "."}
