"""A grid of cells -> the named columns of the table in it, without titles, blank rows and totals."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import InputError
from explorer.tables.cells import looks_like_value
from explorer.tables.grid import SPACE
from explorer.tables.header import Row, find_header, is_comment
from explorer.tables.names import distinct_names
from explorer.tables.reading import Overrides, listed, quoted

_TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|合\s*计|总\s*计|小\s*计|合\s*計|總\s*計)\s*[:：]?"
)
_SAMPLE_CELLS = 5_000


@dataclass(frozen=True)
class Layout:
    """The data, each of its rows' number in the file, and the header's number (0 for none)."""

    table: pa.Table
    rows: np.ndarray
    header: int | None


def lay_out(cells: pa.Table, delimiter: str | None, given: Overrides, notes: list[str]) -> Layout:
    """Find the table in a grid. Whatever is left out gets a note."""
    filled = np.delete(np.arange(1, cells.num_rows + 1), _blank_rows(cells))
    if not len(filled):
        raise InputError("The file is empty. Choose one that holds a table.")
    header, first = _top(cells, filled, delimiter == " ", given)
    last = given.last_row or filled[-1]
    rows = filled[np.searchsorted(filled, first) : np.searchsorted(filled, last, "right")]
    if given.last_row is None and len(rows):
        rows = _without_footer(cells, rows)
    if not len(rows):
        raise InputError("There are no rows of data, only a header. Add rows, or set header to 0 (none).")
    outside = np.concatenate([filled[filled < rows[0]], filled[filled > rows[-1]]])
    _note_rows(cells, outside[outside != header], "outside the table", notes)
    if blank := rows[-1] - rows[0] + 1 - len(rows):
        notes.append(f"Empty rows were skipped: {blank:,}.")
    names = _rows(cells, np.array([header]))[0].cells if header else []
    rows = _without_repeats(cells, rows, names, notes)
    if delimiter:
        rows, names = _check_lengths(cells, rows, names, delimiter, notes)
    return Layout(_name_columns(_take(cells, rows), names, given, notes), rows, header)


def _take(cells: pa.Table, rows: np.ndarray) -> pa.Table:
    if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
        return cells.slice(rows[0] - 1, len(rows))
    return cells.take(rows - 1)


def _rows(cells: pa.Table, numbers: np.ndarray) -> list[Row]:
    """The rows with these numbers, as Python text."""
    lines = zip(*(column.to_pylist() for column in _take(cells, numbers).columns), strict=True)
    return [
        Row(int(number), [cell.strip(SPACE) for cell in line if cell is not None])
        for number, line in zip(numbers, lines, strict=True)
    ]


def _where(mask: pa.ChunkedArray) -> np.ndarray:
    return np.flatnonzero(mask.fill_null(False).to_numpy(zero_copy_only=False))


def _is_blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.equal(pc.utf8_ltrim(column, SPACE), "").fill_null(True)


def _blank_rows(cells: pa.Table) -> np.ndarray:
    blank = _where(_is_blank(cells.column(0))) if cells.num_columns else np.arange(0)
    for column in cells.columns[1:]:
        if len(blank):
            blank = blank[_where(_is_blank(column.take(blank)))]
    return blank


def _top(cells: pa.Table, filled: np.ndarray, spaced: bool, given: Overrides) -> tuple[int, int]:
    """The header's row and the first row of data, as given or as found."""
    if given.header and given.header not in filled:
        raise InputError(f"Row {given.header:,} is empty or past the end, so it cannot be the header.")
    if given.header and (given.first_row or given.header + 1) <= given.header:
        raise InputError(f"first_row must come after the header, which is row {given.header:,}.")
    if given.header is not None:
        return given.header, given.first_row or given.header + 1
    sample = filled[: max(24, min(200, _SAMPLE_CELLS // cells.num_columns))]
    header, first = find_header(_rows(cells, sample), spaced)
    first = given.first_row or first
    return header if header < first else 0, first


def _without_footer(cells: pa.Table, rows: np.ndarray) -> np.ndarray:
    """Drop the totals and remarks at the bottom."""
    tail = _rows(cells, rows[-10:])
    end = len(tail)
    while end > 1 and _is_remark(tail[end - 1].cells) and sum(map(bool, tail[0].cells)) > 1:
        end -= 1
    lone_cells_in_the_table = end < len(tail) and tail[end].number == tail[end - 1].number + 1
    label = next(filter(None, tail[end - 1].cells), "")
    if end > 1 and _TOTAL.fullmatch(label):
        column = cells.column(tail[end - 1].cells.index(label)).slice(rows[0] - 1)
        if len(_where(pc.equal(pc.utf8_trim(column, SPACE), label))) == 1:
            return rows[: len(rows) - len(tail) + end - 1]
    if lone_cells_in_the_table and len(tail[end].cells) == len(tail[0].cells):
        return rows
    return rows[: len(rows) - len(tail) + end]


def _is_remark(cells: list[str]) -> bool:
    texts = [cell for cell in cells if cell]
    return len(texts) == 1 and not looks_like_value(texts[0])


def _note_rows(cells: pa.Table, rows: np.ndarray, why: str, notes: list[str]) -> None:
    if len(rows):
        texts = {row.number: " ".join(filter(None, row.cells)) for row in _rows(cells, rows[:5])}
        shown = [f"row {number:,} {quoted(text)}" for number, text in texts.items()]
        notes.append(f"Skipped as {why}: {listed(shown, len(rows))}.")


def _without_repeats(cells: pa.Table, rows: np.ndarray, names: list[str], notes: list[str]) -> np.ndarray:
    """Drop the header where it comes again, as it does in files joined end to end."""
    again = rows if sum(map(bool, names)) > 1 else rows[:0]
    for column, name in enumerate(names):
        if name and len(again):
            again = again[_where(pc.equal(_take(cells.select([column]), again).column(0), name))]
    if len(again) in (0, len(rows)):
        return rows
    _note_rows(cells, again, "a repeat of the header", notes)
    return np.setdiff1d(rows, again, assume_unique=True)


def _check_lengths(
    cells: pa.Table, rows: np.ndarray, names: list[str], delimiter: str, notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """Deal with rows that are longer or shorter than the rest, whose cells may be in the wrong columns."""
    if not cells.column(cells.num_columns - 1).null_count:
        return rows, names
    lengths = np.sum([column.is_valid().to_numpy() for column in cells.columns], axis=0)[rows - 1]
    usual = int(np.bincount(lengths).argmax())
    marked = rows[_where(pc.starts_with(_take(cells, rows).column(0), "#"))]
    comments = np.array([row.number for row in _rows(cells, marked) if is_comment(row.cells, usual)], int)
    _note_rows(cells, comments, "a comment", notes)
    rows, lengths = (values[~np.isin(rows, comments)] for values in (rows, lengths))
    body, width = _take(cells, rows), len(names) or usual
    if 1 < width == usual - 1 and delimiter in " \t" and len(pc.unique(body.column(0))) == len(rows) > 1:
        if not len(_where(_is_blank(body.column(width)))):
            names = ["", *names]  # R writes no name over its row labels
        width = len(names)
    long = [row for column in body.columns[width:] for row in rows[_where(pc.invert(_is_blank(column)))[:1]]]
    short = rows[lengths < width]
    if wrong := long or (list(short[:1]) if delimiter == " " else []):
        row = min(wrong)
        raise InputError(
            f"Row {row:,} has {lengths[rows == row][0]} cells, but the table has {width} columns. "
            "Correct the row (text that holds the delimiter needs quotes), or set delimiter or header."
        )
    if len(short):
        notes.append(f"Rows that end early have gaps in their last columns: {listed(short.tolist())}.")
    return rows, names


def _name_columns(body: pa.Table, names: list[str], given: Overrides, notes: list[str]) -> pa.Table:
    """Name the columns, and drop those with neither a name nor a value."""
    padded = names + [""] * (body.num_columns - len(names))
    kept = [i for i, name in enumerate(padded) if name or _has_value(body.column(i))]
    if not kept:
        raise InputError("There are no rows of data, only comments. Choose a file that holds a table.")
    dropped = sorted(set(range(body.num_columns)) - set(kept))
    if empty := [i + 1 for i in dropped if not body.column(i).null_count]:
        notes.append(f"Empty columns with no name were skipped: {listed(empty)}.")
    if not names and not given.names:
        notes.append("There is no header, so the columns are called x0, x1, … and the last y.")
    chosen = [padded[i] for i in kept] if names else [*(f"x{i}" for i in range(len(kept) - 1)), "y"]
    return body.select(kept).rename_columns(distinct_names(chosen, given, notes))


def _has_value(column: pa.ChunkedArray) -> bool:
    return any(len(part) and not pc.all(_is_blank(part)).as_py() for part in (column[:10], column))
