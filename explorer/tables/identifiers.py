"""Columns that name rows rather than describe them."""

import re

import numpy as np
import pandas as pd

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|no\.?|#|row|row.?(no|number)|index|unnamed: 0)|.*[a-z]I[dD]"
    r"|.*(序号|编号|学号|工号|单号|行号)"
)
_FEWEST_ROWS = 5  # in fewer, distinct values are no evidence


def identifier_columns(frame: pd.DataFrame) -> dict[str, str]:
    """Row-number and unique-text columns, each with the reason to leave it out.

    Pass the table with its target. The last feature standing is never named: x = 1 … 10 may be all there is.
    """
    found = {name: reason for name, column in frame.items() if (reason := _reason(str(name), column))}
    spared = sorted(found, key=lambda name: frame[name].dtype.kind in "iuf")[::-1]
    for name in spared[: max(0, 2 - (frame.shape[1] - len(found)))]:
        del found[name]
    return found


def _reason(name: str, column: pd.Series) -> str | None:
    if len(column) < _FEWEST_ROWS or column.dtype.kind in "Mb":
        return None
    named_as_id = _ID_NAME.fullmatch(name)
    if column.dtype.kind not in "iuf":
        return "it holds different text in every row" if _all_distinct(column) else None
    if column.head(1).isin([0, 1]).all() and (np.diff(column.to_numpy(float)) == 1).all():
        return "it numbers the rows"
    if named_as_id and _all_distinct(column) and (column.dropna() % 1 == 0).all():
        return "it is named as an identifier and differs in every row"
    return None


def _all_distinct(column: pd.Series) -> bool:
    """Mostly filled, with no value twice. The top rows settle most columns cheaply."""
    if not column.head(1000).dropna().is_unique:
        return False
    filled = column.dropna()
    return 2 * len(filled) > len(column) and filled.is_unique
