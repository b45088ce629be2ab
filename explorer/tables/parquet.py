"""A Parquet file -> Arrow columns of numbers, dates or text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from explorer import limits
from explorer.tables.reading import quoted
from explorer.tables.source import check_unpacked, parsing


def read_parquet(data: bytes, notes: list[str]) -> pa.Table:
    """The columns that a tree can use. The file's footer settles the limits before any cell is read."""
    import pyarrow.parquet as pq

    with parsing("Parquet file"):
        file = pq.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        wanted = []
        for field in file.schema_arrow:
            if field.name.startswith("__index_level_"):
                notes.append("The row labels that pandas saved were left out.")
            elif pa.types.is_nested(field.type) or re.search("binary|extension", str(field.type)):
                notes.append(f"{quoted(field.name)} was left out: it holds {field.type}, not plain values.")
            else:
                wanted.append(field.name)
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=wanted).read(wanted)
        table.validate(full=True)
        check_unpacked(sum(map(_unpacked_size, table.columns)))
        return pa.table([_plain(column) for column in table.columns], names=table.column_names)


def _unpacked_size(column: pa.ChunkedArray) -> int:
    """A dictionary stores a repeated text once, however long it is."""
    if not (pa.types.is_dictionary(column.type) and "string" in str(column.type.value_type)):
        return column.nbytes
    return sum(pc.sum(pc.binary_length(c.dictionary).take(c.indices)).as_py() or 0 for c in column.chunks)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_decimal(kind):
        text = column.cast(pa.large_string())
        return text.cast(pa.float64()) if kind.scale or kind.precision < 16 else text
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64())
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        local = pc.local_timestamp(column) if getattr(kind, "tz", None) else column
        return local.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_duration(kind):
        return pa.chunked_array([pa.array(column.to_pandas().dt.total_seconds())])
    return column if pa.types.is_integer(kind) else column.cast(pa.large_string())
