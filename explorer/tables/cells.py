"""What a cell's text can stand for."""

import re
import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.grid import NO_BREAK, SPACE

# Always a gap.
ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}
)
# A gap among numbers or dates. Among words it may be a value: NA is a region, and None a kind of cover.
GAP_MARKS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "nil", "missing", "\\n"}
    | {"?", "？", "-", "--", "–", "—", "——", "－", ".", "/", "无", "空", "缺失", "未知"}
)

_VALUE = re.compile(
    r"[-+−(]?[$€£¥]?[-−]? ?[.,]?\d[\d.,' ]*([eE][-+]?\d+)? ?[%)€元]?|(?i:[-+]?inf(inity)?)"
    r"|\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.*|\d{4}[-/年]\d\d?月?"
    r"|(\d\d?[- ][A-Za-z]{3,9}\.?[- ]|[A-Za-z]{3,9}\.? \d\d?, )\d{2,4}.*"
)


def is_gap_mark(cell: str) -> bool:
    """Whether the cell would be a gap in a column of numbers."""
    return cell.lower() in GAP_MARKS or cell in ERRORS


def looks_like_value(cell: str) -> bool:
    """A loose test for a number or a date, enough to tell data from column names."""
    return len(cell) < 400 and bool(_VALUE.fullmatch(unicodedata.normalize("NFKC", cell)))


def tidied(cells: pd.Series) -> pd.Series:
    """Trimmed, and with each accent and space stored one way, so that what looks equal is."""
    cells = cells.str.strip(SPACE)
    if cells.str.isascii().all():
        return cells
    cells = cells.str.replace(NO_BREAK, " ", regex=True)
    return _normalized(cells, cells.str.contains("[\u0300-\u036f\u1160-\u11ff\u3099\u309a]"), "NFC")


def narrowed(cells: pd.Series) -> pd.Series:
    """With ASCII in place of full-width digits, thin spaces and the typographic minus."""
    wide = ~cells.str.isascii()
    return _normalized(cells, wide, "NFKC").str.replace("−", "-") if wide.any() else cells


def parts_of(cells: pd.Series, pattern: str) -> list[pd.Series]:
    """Each named group of `pattern`, "" where a cell does not match. Arrow matches in linear time."""
    groups = pc.extract_regex(pa.array(cells), pattern).flatten()
    return [pd.Series(group.fill_null(""), dtype="str") for group in groups]


def _normalized(cells: pd.Series, which: pd.Series, form: str) -> pd.Series:
    return cells.mask(which, cells[which].str.normalize(form)) if which.any() else cells


def spread(column: pa.ChunkedArray) -> list[str]:
    """Cells from the top, the middle and the bottom."""
    starts = (0, 100, 200) if len(column) <= 300 else (0, (len(column) - 100) // 2, len(column) - 100)
    parts = [column[start : start + 100] for start in starts]
    return [cell.strip() for part in parts for cell in part.to_pylist() if cell]
