"""The bytes of a text file -> a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from explorer.errors import InputError
from explorer.tables import grid
from explorer.tables.decoding import detect_encoding, to_utf8
from explorer.tables.reading import DELIMITERS, Overrides

_SEP_LINE = re.compile(rb'"?sep=([\t -!#-&(-~])"?[,;\t]*\r?$', re.MULTILINE)
_SAMPLE = 1 << 16
_SNIFFED = 1 << 13


def read_text(data: bytes, given: Overrides, notes: list[str]) -> tuple[pa.Table, str, str]:
    """The grid, the encoding and the delimiter."""
    encoding = given.encoding or detect_encoding(data)
    data = to_utf8(data, encoding)
    if not given.encoding and not encoding.startswith("utf"):
        notes.append(f"The file is not Unicode. It was read as {encoding}; if it looks wrong, set encoding.")
    head = data[:_SAMPLE].decode(errors="ignore")
    declared = _SEP_LINE.match(data[:_SAMPLE])
    delimiter = given.delimiter or (declared[1].decode() if declared else _sniff(head))
    if declared:
        data = data[declared.end(0) :]
        notes.append("Row 1 names the delimiter and was skipped.")
    lines = _count_lines(data)
    grid.check_size(lines, 1)
    regular = _split_regular(data, head, lines, delimiter, given.quote)
    return regular or _split_any(data, delimiter, given.quote), encoding, delimiter


def _sniff(head: str) -> str:
    import clevercsv

    lines = [line for line in head[:_SNIFFED].splitlines() if line.strip()]
    lines = (lines[:-1] if len(lines) > 1 and len(head) > _SNIFFED else lines)[:60]
    # Only the delimiter is wanted, so quoted text, and marks that could pass for quotes or escapes, go.
    sample = re.sub(r'"[^"]*"', "q", "\n".join(lines))
    sample = re.sub(r"""["'~\\\0]""", "q", sample)
    present = [mark for mark in DELIMITERS if mark in sample]
    dialect = clevercsv.Detector().detect(sample + "\n", delimiters=present) if present else None
    delimiter = dialect.delimiter if dialect else None
    if delimiter == " " and any(len(line.split()) == 1 for line in lines[len(lines) // 2 : -1]):
        return ","  # one column, whose text has spaces
    return delimiter or ","


def _count_lines(data: bytes) -> int:
    end = ord("\n" if b"\n" in data[:_SAMPLE] or b"\r" not in data[:_SAMPLE] else "\r")
    codes = np.frombuffer(data, np.uint8)
    ends = sum(np.count_nonzero(codes[i : i + (1 << 20)] == end) for i in range(0, len(codes), 1 << 20))
    return int(ends) + (not data.endswith((b"\n", b"\r")))


def _split_regular(data: bytes, head: str, lines: int, delimiter: str, quote: str) -> pa.Table | None:
    """Arrow's parallel parser, if the file has one row a line and all rows are of one length."""
    if delimiter == " " or not delimiter.isascii() or (quote and f"{delimiter} {quote}" in head):
        return None
    parse = pyarrow.csv.ParseOptions(delimiter=delimiter, quote_char=quote or False, ignore_empty_lines=False)
    convert = pyarrow.csv.ConvertOptions(default_column_type=pa.large_string(), check_utf8=False)
    first_line = re.match(rb"[^\r\n]*", data)
    width = re.sub(rb'"[^"]*"', b"", first_line[0] if first_line else b"").count(delimiter.encode()) + 1
    grid.check_size(lines, width)
    read = pyarrow.csv.ReadOptions(autogenerate_column_names=True, block_size=max(1 << 21, width << 14))
    try:
        cells = pyarrow.csv.read_csv(pa.BufferReader(data), read, parse, convert)
    except pa.ArrowInvalid:
        return None
    return cells if cells.num_rows == lines else None


def _split_any(data: bytes, delimiter: str, quote: str) -> pa.Table:
    """Python's parser, which takes rows of any length and refuses a quote that would swallow rows."""
    stream = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    rows = csv.reader(
        (line.replace("\t", " ").strip(" \r\n") + "\n" for line in stream) if delimiter == " " else stream,
        delimiter=delimiter,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    finished = 0

    def counted() -> Iterator[list[str]]:
        nonlocal finished
        for row in rows:
            finished = rows.line_num
            yield row

    try:
        return grid.from_rows(counted())
    except csv.Error as error:
        raise InputError(
            f"Line {finished + 1:,} has a quote that does not close at the end of its cell, or a cell "
            f"of over {csv.field_size_limit():,} characters. Correct the line, or set quote to '' (none)."
        ) from error
