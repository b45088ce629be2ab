"""Text -> dates. The order of day and month comes from the cells or from the user, never from a guess."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.tables.cells import parts_of
from explorer.tables.reading import DATE_ORDERS

_MONTHS = "january february march april may june july august september october november december"
_PART = "[0-9]{1,4}|[a-z]{3,9}"
_DATE = (
    rf"^(?P<a>{_PART})(?P<joint>[-/. 年]) ?(?P<b>{_PART})(?:[-/.月]|[.,]? )(?P<c>[0-9]{{1,4}})日?"
    r"(?:(?:t|,? +)(?P<before>上午|下午|) ?(?P<hour>[0-9]{1,2})"
    r"(?P<rest>:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,9})?)?)"
    r" ?(?P<after>am|pm|) ?(?P<zone>z|utc|[-+][0-9]{2}(?::?[0-9]{2})?|))?$"
)


class Dates(NamedTuple):
    """`values` has NaT where a cell is no date. `undecided` is a cell that has two readings."""

    values: np.ndarray
    order: str
    zoned: bool
    undecided: str | None


def plain_dates(column: pa.ChunkedArray) -> np.ndarray | None:
    """The values, if every cell is an ISO date or time with no zone."""
    try:
        column[:100].cast(pa.timestamp("us"))  # a cast is slow to fail
        return column.cast(pa.timestamp("us")).to_numpy().copy()
    except pa.ArrowInvalid:
        return None


def parse_dates(cells: pd.Series, order: str | None) -> Dates:
    """Read distinct cells. A four-digit year in front, or a month's name, outranks `order`."""
    text = cells.str.lower().str.replace(r"^([12][0-9]{3})[-/年]([0-9]{1,2})月?$", r"\1-\2-1", regex=True)
    text = text.str.replace(r"^([12][0-9]{3})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", regex=True)
    a, joint, b, c, before, hour, rest, after, zone = parts_of(text, _DATE)
    year_first, name_first, name_second = a.str.len() == 4, a.str.isalpha(), b.str.isalpha()
    # 1.2.10 is a version and 3-4-12 a score, but 1/2/10 and 01.02.10 are dates.
    padded = (a.str.len() == 2) & (b.str.len() == 2)
    named = name_first | name_second
    dated = year_first | named | ((joint != " ") & ((c.str.len() == 4) | (joint == "/") | padded))
    a, b = _month_numbers(a), _month_numbers(b)
    clock = _hours(hour, before + after) + rest.replace("", ":00") + zone.replace(["z", "utc"], "Z")
    zoned = bool((zone != "").any())

    def read(order: str) -> np.ndarray:
        ymd = year_first | (~named & (order == "ymd"))
        mdy = ~ymd & (name_first | (~named & (order == "mdy")))
        year, month, day = a.where(ymd, c), a.where(mdy, b), c.where(ymd, b.where(mdy, a))
        century = (year >= "69").map({True: "19", False: "20"}).astype("str")
        year = year.mask(year.str.len() == 2, century + year)
        stamps = year + "-" + _two_digits(month) + "-" + _two_digits(day) + "T" + clock
        stamps = stamps.where(dated & stamps.str.match("[0-9]{4}-[0-9]{2}-[0-9]{2}T"))
        times = pd.to_datetime(stamps, format="ISO8601", utc=True, errors="coerce")
        return times.dt.tz_localize(None).to_numpy().astype("datetime64[us]")

    if (year_first | named | ~dated).all():
        settled = "ymd" if year_first.any() else "mdy" if name_first.any() else "dmy"
        return Dates(read(settled), settled, zoned, None)
    readings = {choice: read(choice) for choice in ([order] if order else DATE_ORDERS)}
    counts = {choice: int((~np.isnat(values)).sum()) for choice, values in readings.items()}
    best, *rivals = [choice for choice in counts if counts[choice] == max(counts.values())]
    for rival in rivals:
        if len(differ := np.flatnonzero(readings[rival].view("i8") != readings[best].view("i8"))):
            return Dates(readings[best], best, zoned, str(cells.iloc[differ[0]]))
    return Dates(readings[best], best, zoned, None)


def _month_numbers(parts: pd.Series) -> pd.Series:
    names = parts[parts.str.isalpha()].unique()
    months = list(enumerate(_MONTHS.split(), 1))
    return parts.replace({name: str(i) for name in names for i, month in months if month.startswith(name)})


def _hours(hour: pd.Series, half: pd.Series) -> pd.Series:
    """The hour as two digits of the 24-hour clock."""
    hours = hour.replace("", "0").astype("int64")
    hours = hours.mask((half != "") & (hours <= 12), hours % 12 + 12 * half.isin(["pm", "下午"]))
    return _two_digits(hours.astype("str"))


def _two_digits(parts: pd.Series) -> pd.Series:
    return parts.str.pad(2, fillchar="0")
