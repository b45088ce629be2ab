"""What a user may say about a file, and the account of how it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any

import pandas as pd

from explorer.errors import InputError

FORMATS = ("text", "workbook", "parquet")
DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar", "，": "Chinese comma"}
ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1252")
DECIMALS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")
TYPES = ("number", "date", "category")


@dataclass(frozen=True)
class Overrides:
    """None leaves a choice to the reader. Rows count from 1, as in a spreadsheet; `header=0` means none."""

    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quote: str = '"'
    header: int | None = None
    first_row: int | None = None
    last_row: int | None = None
    decimal: str | None = None
    date_order: str | None = None
    names: Sequence[str] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    missing: Sequence[str] = ()

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Overrides":
        """The overrides in `given`, or an error that says what a bad one should be."""
        for name, value in given.items():
            if name not in _RULES:
                known = ", ".join(option.name for option in fields(cls))
                raise InputError(f"There is no reading option named {name!r}. The options are: {known}.")
            allowed, wanted = _RULES[name]
            if value is not None and not allowed(value):
                raise InputError(f"{name} must be {wanted}, not {value!r}.")
        return cls(**{name: value for name, value in given.items() if value is not None})


def _one_of(choices: tuple[str, ...]) -> tuple[Any, str]:
    return (lambda value: isinstance(value, str) and value in choices), " or ".join(map(repr, choices))


_TEXT = (lambda value: isinstance(value, str), "a name")
_TEXTS = (
    lambda value: isinstance(value, list | tuple) and all(isinstance(item, str) for item in value),
    "a list of texts",
)
_ROW = (
    lambda value: isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0,
    "a row number",
)
_RULES = {
    "format": _one_of(FORMATS),
    "sheet": _TEXT,
    "encoding": _TEXT,
    "delimiter": (
        lambda value: isinstance(value, str) and len(value) == 1 and value not in "\"'\r\n\0",
        "one character, other than a quote or a line end",
    ),
    "quote": _one_of(('"', "'", "")),
    "header": _ROW,
    "first_row": _ROW,
    "last_row": _ROW,
    "decimal": _one_of(DECIMALS),
    "date_order": _one_of(DATE_ORDERS),
    "names": _TEXTS,
    "types": (
        lambda value: isinstance(value, Mapping) and all(kind in TYPES for kind in value.values()),
        f"a mapping from column names to {_one_of(TYPES)[1]}",
    ),
    "missing": _TEXTS,
}


@dataclass(frozen=True)
class Column:
    """How one column was read.

    Odd cells do not fit a column that is mostly numbers or dates. They are gaps, unless so many kept
    the column as categories. `odd_cells` holds the first hundred as (row in the file, value).
    """

    name: str
    type: str
    gaps: int
    odd_count: int = 0
    odd_cells: tuple[tuple[int, str], ...] = ()
    decimal: str | None = None
    date_order: str | None = None
    notes: tuple[str, ...] = ()
    question: str | None = None

    def noting(self, *predicates: str) -> "Column":
        """With a sentence more for each predicate, which has the column's name as its subject."""
        return replace(self, notes=(*self.notes, *(f"{quoted(self.name)} {said}." for said in predicates)))


@dataclass(frozen=True, eq=False)
class Reading:
    """A table and how it was read. A choice that did not arise is None.

    `questions` name the columns that can be read in two ways. Those stay text until an override answers.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    questions: tuple[str, ...]
    format: str
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: int | None = None
    first_row: int | None = None
    last_row: int | None = None
    decimal: str | None = None
    date_order: str | None = None


def listed(items: Sequence[Any], total: int | None = None) -> str:
    """The first few items for a sentence, with a count of the rest."""
    rest = (len(items) if total is None else total) - len(items[:5])
    return ", ".join(map(str, items[:5])) + (f" and {rest:,} more" if rest else "")


def quoted(text: str) -> str:
    """A user's text for a sentence, cut if it is long."""
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"
