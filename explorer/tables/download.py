"""A DataFrame -> a CSV file that is safe to open in a spreadsheet."""

import pandas as pd

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r\n]"
_NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Text that could start a formula gets an apostrophe."""
    safe = pd.DataFrame({i: _defused(column) for i, (_, column) in enumerate(frame.items())})
    safe.columns = pd.Index(_defused(pd.Series([str(name) for name in frame.columns], dtype="str")))
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", errors="replace")


def _defused(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    if column.dtype.kind in "iufbM":
        return column
    text = column.astype("str")
    risky = text.str.match(_FORMULA) & ~text.str.fullmatch(_NEGATIVE_NUMBER)
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    text = text.str.replace(r'([;\r\n]"*)([=+@]|-[^0-9 ]|-[0-9.]+[^0-9.; ])', r"\1'\2", regex=True)
    return text.mask(risky, "'" + text)
