"""A column of text -> categories, with the ones that look like mistakes named."""

import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables import cells
from explorer.tables.reading import Column, listed, quoted

_ERRORS = pa.array(cells.ERRORS)


def categories(name: str, column: pa.ChunkedArray) -> tuple[pd.api.extensions.ExtensionArray, Column]:
    """Tidy the cells, each distinct one only once where many repeat. Spreadsheet errors are gaps."""
    sample = cells.spread(column)
    repetitive = 2 * len(set(sample)) <= len(sample) or len(column) <= 300
    raw = pc.unique(column) if repetitive else column.combine_chunks()
    levels = pa.array(cells.tidied(pd.Series(raw, dtype="str")))
    errors = pc.is_in(levels, _ERRORS)
    found = pc.unique(levels.filter(errors)).to_pylist()
    levels = pc.if_else(pc.or_(errors, pc.equal(levels, "")), None, levels)
    if not levels.equals(raw):
        column = levels.take(pc.index_in(column, raw)) if repetitive else levels
    about = Column(name, "category", column.null_count)
    if found:
        about = about.noting(f"has spreadsheet errors, read as gaps: {listed(found)}")
    if repetitive and len(levels) <= 1000:
        about = about.noting(*_doubts(pc.unique(levels).drop_null().to_pylist()))
    return pd.array(column, dtype="str"), about


def _doubts(levels: list[str]) -> list[str]:
    """Categories that may be gaps or slips of the keyboard. They are named and left as typed."""
    doubts, spellings = [], dict[str, list[str]]()
    if marks := [quoted(level) for level in levels if level.lower() in ("na", "n/a", "nan", "null", "?")]:
        doubts.append(f"keeps {listed(marks)} as a category; if it means a gap, list it under missing")
    for level in levels:
        spellings.setdefault(_folded(level), []).append(quoted(level))
    if alike := [" / ".join(group[:3]) for group in spellings.values() if len(group) > 1]:
        doubts.append(f"has categories that are spelled almost alike, and were kept apart: {listed(alike)}")
    return doubts


def _folded(cell: str) -> str:
    """What is left of a text without its letter case, its width and a final full stop."""
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".。")
