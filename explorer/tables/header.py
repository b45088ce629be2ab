"""Which of a file's top rows holds the column names, and where the data starts."""

import re
from collections import Counter
from typing import NamedTuple

from explorer.tables.cells import is_gap_mark, looks_like_value

_COLUMNS = 200  # enough of a wide table to judge by


class Row(NamedTuple):
    """A row that is not blank: its number in the file, and its trimmed cells up to where it ends."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def find_header(rows: list[Row], spaced: bool) -> tuple[int, int]:
    """The numbers of the header row (0 if there is none) and of the first row of data.

    The lower rows show which columns hold numbers or dates. A header has words above those.
    `spaced` says that spaces part the cells, so that a title looks like a row of many.
    """
    lower = rows[len(rows) // 2 :]
    length = sorted(len(row.cells) for row in lower)[len(lower) // 2]
    rows = [row for row in rows if not is_comment(row.cells, length)] or rows
    used = [i for i in range(min(length, _COLUMNS)) if any(row.cell(i) for row in lower)]
    typed = [i for i in used if _mostly_values([row.cell(i) for row in lower])]
    rows = _below_details(rows, len(used), typed)
    wide = [row for row in rows if _spans(row, used)] or rows
    if not typed:
        fitting = (row for row in wide[:10] if not spaced or len(row.cells) in (length - 1, length))
        first = next(fitting, wide[0])
        return (0, first.number) if _recurs(first, rows, used) else (first.number, first.number + 1)
    data = next((row for row in rows if _is_data(row, typed, length)), rows[-1])
    if _counts_columns(data, lower, typed):
        return data.number, data.number + 1
    above = [row for row in wide if row.number < data.number and _words(row, typed)]
    if not above:
        sparse = (row for row in wide if row.number < data.number)
        return 0, next(sparse, data).number
    header = max(above, key=lambda row: (not any(row.cells[length:]), len(set(row.cells) - {""})))
    below = next(row for row in rows if row.number > header.number)
    return header.number, below.number + _is_units(below, used, typed)


def is_comment(cells: list[str], length: int) -> bool:
    """A line that starts with # and does not have the table's number of cells, or is words in one cell."""
    if not cells[0].startswith("#") or is_gap_mark(cells[0]):
        return False
    return len(cells) != length or (cells[0].startswith("# ") and length > 1 and not any(cells[1:]))


def _mostly_values(cells: list[str]) -> bool:
    filled = {cell: n for cell, n in Counter(cells).items() if not is_gap_mark(cell)}
    return 2 * sum(n for cell, n in filled.items() if looks_like_value(cell)) > sum(filled.values())


def _words(row: Row, typed: list[int]) -> int:
    return sum(not is_gap_mark(row.cell(i)) and not looks_like_value(row.cell(i)) for i in typed)


def _spans(row: Row, used: list[int]) -> bool:
    """Wider than a title. A header may lack a name over the first column, as pandas writes it."""
    filled = [bool(row.cell(i)) for i in used]
    return 2 * sum(filled) > len(used) or (len(used) > 1 and all(filled[1:]))


def _is_data(row: Row, typed: list[int], length: int) -> bool:
    """Values where values belong. A lone slip among them, such as "about 5", does not make a header."""
    values, words = sum(looks_like_value(row.cell(i)) for i in typed), _words(row, typed)
    slip = words == 1 and values > 1 and all(re.search("[0-9]", row.cell(i)) for i in typed)
    return values > 0 and (not words or slip) and 2 * len(row.cells) > length


def _below_details(rows: list[Row], width: int, typed: list[int]) -> list[Row]:
    """Pass over export details: "name, value" lines that a blank row parts from a header."""
    for i, row in enumerate(rows[:-1]):
        filled = sum(map(bool, row.cells))
        names = _words(row, typed) == len(typed) if typed else filled > 2
        after_blank = i > 0 and row.number > rows[i - 1].number + 1
        if after_blank and names and filled >= width and row.cells != rows[0].cells:
            return rows[i:]
        if filled > 2 or i == 20:
            break
    return rows


def _recurs(first: Row, rows: list[Row], used: list[int]) -> bool:
    """In a table of words, the first row is data if most of its cells come again in their columns."""
    others = [row for row in rows if row.number > first.number and row.cells != first.cells]
    again = sum(any(row.cell(i) == first.cell(i) != "" for row in others) for i in used)
    return 2 * again >= len(used) > 0


def _counts_columns(row: Row, lower: list[Row], typed: list[int]) -> bool:
    """Names that are numbers: 2021, 2022, … over other values, or 0, 1, 2, … over fractions."""
    names = [row.cell(i) for i in typed if row.cell(i)]
    if len(names) < 2 or row in lower or not all(re.fullmatch("[0-9]{1,4}", name) for name in names):
        return False
    start, under = int(names[0]), [other.cell(i) for other in lower for i in typed[-2:]]
    if [int(name) for name in names] != list(range(start, start + len(names))):
        return False
    if start == 0:
        return len(names) > 2 and all("." in cell for cell in under if cell)
    return 1900 <= start <= 2100 and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in under)


def _is_units(row: Row, used: list[int], typed: list[int]) -> bool:
    """Words or dashes under the header where numbers belong, with no number among them."""
    if any(looks_like_value(row.cell(i)) for i in typed):
        return False
    words, dashes = _words(row, typed), sum(row.cell(i) == "-" for i in typed)
    others = any(row.cell(i) not in ("", "-") for i in used if i not in typed)
    return words > 1 or (words + dashes > 0 and len(used) > 1 and not others)
