"""Each feature's rows in sorted order: the only form in which the grower sees a feature.

An entry is one integer, `rank << 32 | id`. Equal values share a rank, a category's rank is its code,
and missing values come last with the rank MISSING. The id is the row's place within its node.
"""

import numpy as np

from explorer.engine.compiled import Floats, Ints, inline, kernel
from explorer.engine.table import Table
from explorer.engine.threads import blocks, each

ID = 0xFFFFFFFF
MISSING = 0x7FFFFFFF
_LARGEST = 0x7FFFFFFFFFFFFFFF


@inline
def rank(entry: int) -> int:
    return entry >> 32


def sort_table(table: Table, rows: Ints | None = None) -> Ints:
    """The entries of every feature, for all rows or for the given ones."""
    entries = np.empty((len(table.x), table.n_rows if rows is None else len(rows)), np.int64)
    if rows is not None:
        rows = None if len(rows) == table.n_rows and (np.diff(rows) == 1).all() else rows.astype(np.intp)

    def sort_block(block: slice) -> None:
        for j in range(block.start, block.stop):
            values = table.x[j] if rows is None else table.x[j].take(rows)
            sort_column(values, table.schema.features[j].grouped, entries[j])

    list(each(sort_block, blocks(len(entries), entries.size), entries.size))
    return entries


def sort_column(values: Floats, grouped: bool, entries: Ints) -> None:
    """Write one feature's entries.

    NumPy sorts integers several times faster than it argsorts floats. So the id replaces the last
    bits of each value, and the few values that differ only in those bits are put right afterwards.
    """
    values = values.view()
    values.flags.writeable = False
    ids = (1 << len(values).bit_length()) - 1
    _pack(values, values.view(np.int64), ids, entries)
    entries.sort()
    places = np.empty(len(values), np.int32)
    if count := _find_disorder(values, ids, entries, places):
        close = entries[places[:count]]
        entries[places[:count]] = close[np.argsort(values[close & ids])]
    _rank(values, ids, grouped, entries)


@kernel
def _pack(values: Floats, bits: Ints, ids: int, entries: Ints) -> None:
    for i in range(len(values)):
        key = bits[i] if bits[i] >= 0 else -(bits[i] & _LARGEST)  # ordered as the floats; -0.0 is 0
        entries[i] = ((_LARGEST if values[i] != values[i] else key) & ~ids) | i


@kernel
def _find_disorder(values: Floats, ids: int, entries: Ints, places: Ints) -> int:
    """List the places of every run of entries that share their leading bits and are out of order."""
    count = start = 0
    disordered = False
    for i in range(1, len(entries) + 1):
        if i < len(entries) and entries[i] & ~ids == entries[i - 1] & ~ids:
            disordered |= values[entries[i] & ids] < values[entries[i - 1] & ids]
            continue
        if disordered:
            for place in range(start, i):
                places[count] = place
                count += 1
        start, disordered = i, False
    return count


@kernel
def _rank(values: Floats, ids: int, grouped: bool, entries: Ints) -> None:
    current, last = 0, entries[0]
    for i in range(len(entries)):
        entry = entries[i]
        if entry | ids == _LARGEST:
            current = MISSING
        elif grouped:
            current = int(values[entry & ids])
        elif entry & ~ids != last & ~ids or values[entry & ids] != values[last & ids]:
            current += 1
        entries[i], last = current << 32 | (entry & ids), entry


@kernel
def resample(entries: Ints, first_id: Ints, sample: Ints) -> None:
    """Write the entries of a bootstrap sample without sorting again.

    Row r is drawn first_id[r + 1] - first_id[r] times, and its draws take the ids from first_id[r].
    """
    for j in range(len(entries)):
        source, out, at = entries[j], sample[j], 0
        for entry in source:
            row = entry & ID
            first, draws = (entry & ~ID) | first_id[row], first_id[row + 1] - first_id[row]
            # Four writes whatever the count spare the processor a guess that it would get wrong.
            for draw in range(4 if draws <= 4 and at + 4 <= len(out) else draws):
                out[at + draw] = first + draw
            at += draws
