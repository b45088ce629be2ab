"""The cells of a text file or a sheet, before anything is known of their meaning."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

import pyarrow as pa

from explorer import limits

# Spaces of every width, zero-width marks, and the NUL and Ctrl-Z that old exports pad with.
SPACE = " \t\r\n\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
NO_BREAK = "[\xa0\u2007\u202f]"
_AROUND = 100  # rows that a header, titles and totals may add to a table at the limit


def check_size(rows: int, columns: int) -> None:
    """Refuse a grid that cannot hold a table within the limits."""
    if rows - _AROUND > min(limits.ROWS, limits.CELLS // max(columns, 1)) or columns > limits.COLUMNS:
        limits.check_shape(rows - 1, columns)


def from_rows(rows: Iterable[Sequence[str]]) -> pa.Table:
    """A table of text. An empty cell is ""; null marks the places past the end of a short row."""
    rows, parts, height, width = iter(rows), list[pa.Table](), 0, 1
    while batch := list(islice(rows, max(100, 50_000 // width) if parts else 100)):
        height, width = height + len(batch), max(width, *map(len, batch))
        check_size(height, width)
        columns = list(zip_longest(*batch)) or [(None,) * len(batch)]
        arrays = {str(i): pa.array(cells, pa.large_string()) for i, cells in enumerate(columns)}
        parts.append(pa.table(arrays))
    return pa.concat_tables(parts, promote_options="default") if parts else pa.table({})
