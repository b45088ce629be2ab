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
from explorer.tables.reading import DELIMITERS, Overrides

_DETECTED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252"]
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-~\x80-\xff]*")
_SEP_LINE = re.compile(rb'"?sep=([\t -!#-&(-~])"?[,;\t]*\r?$', re.MULTILINE)
_SAMPLE = 1 << 16
_SNIFFED = 1 << 13


def read_text(data: bytes, given: Overrides, notes: list[str]) -> tuple[pa.Table, str, str]:
    """The grid, the encoding and the delimiter."""
    encoding = given.encoding or _detect_encoding(data)
    data = _to_utf8(data, encoding).removeprefix(b"\xef\xbb\xbf")
    if not given.encoding and not encoding.startswith("utf"):
        notes.append(f"The file is not Unicode. It was read as {encoding}; if it looks wrong, set encoding.")
    head = data[:_SAMPLE].decode(errors="ignore")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", head)) > 2 + len(head) / 20 and not given.encoding:
        raise InputError(
            "This file is not plain text. Save it as CSV (UTF-8), Excel or Parquet, or set encoding."
        )
    declared = _SEP_LINE.match(data[:_SAMPLE])
    delimiter = given.delimiter or (declared[1].decode() if declared else _sniff(head))
    if declared:
        data = data[declared.end(0) :]
        notes.append("Row 1 names the delimiter and was skipped.")
    lines = _count_lines(data)
    grid.check_size(lines, 1)
    cells = _split_regular(data, head, lines, delimiter, given.quote) or _split_any(
        data, delimiter, given.quote
    )
    return cells, encoding, delimiter


def _detect_encoding(data: bytes) -> str:
    import chardet

    sample = _encoding_evidence(data)
    found = chardet.detect(sample, include_encodings=_DETECTED, max_bytes=_SAMPLE, compat_names=False)
    return found["encoding"] or "utf-8"


def _encoding_evidence(data: bytes) -> bytes:
    """The words that are not ASCII. Among thousands of numbers, a few in GBK would pass for cp1252."""
    if b"\0" in data[:4] or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data[:_SAMPLE]
    if data.isascii():
        return b""
    start = max(0, _first_foreign(data) - 20)
    words = _FOREIGN_WORD.findall(data, start, start + _SAMPLE)
    if len(data) > start + _SAMPLE:
        words = words[:-1] or words  # the last may be cut inside a character
    return b" ".join(dict.fromkeys(words))


def _first_foreign(data: bytes) -> int:
    start = next(i for i in range(0, len(data), _SAMPLE) if not data[i : i + _SAMPLE].isascii())
    return start + int(np.argmax(np.frombuffer(data[start : start + _SAMPLE], np.uint8) > 127))


def _to_utf8(data: bytes, encoding: str) -> bytes:
    try:
        text = data.decode(encoding)
        return data if encoding == "utf-8" else text.encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line:,} is not {encoding} text. Set encoding, or save the file as CSV (UTF-8)."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not an encoding for this file. Try utf-8 or gb18030.") from error


def _sniff(head: str) -> str:
    import clevercsv

    lines = [line for line in head[:_SNIFFED].splitlines() if line.strip()]
    lines = (lines[:-1] if len(lines) > 1 and len(head) > _SNIFFED else lines)[:60]
    # Only the delimiter is wanted, so quoted text, and marks that could pass for quotes or escapes, go.
    sample = re.sub(r'"[^"]*"', "q", "\n".join(lines))
    sample = re.sub(r"""["'~\\\0]""", "q", sample)
    dialect = clevercsv.Detector().detect(sample + "\n", delimiters=DELIMITERS)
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
