"""A tree as one SELECT that means the same to SQLite and DuckDB."""

import math
from collections import Counter
from decimal import Decimal
from typing import Any

from explorer.engine.features import Feature
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.export.program import Program, last_moment
from explorer.export.wording import exact, label


def to_sql(tree: Tree, table: str = "data") -> str:
    """A SELECT of a `prediction` column and then the table's own. NULL is a missing value."""
    return Query(tree).select(table)


def quoted(text: str, mark: str = '"') -> str:
    if "\0" in text or (not text and mark == '"'):
        raise InputError(f"SQL cannot spell {text!r}: it is empty or holds a NUL character. Rename it.")
    return mark + text.replace(mark, mark * 2) + mark


def double(value: float) -> str:
    """A literal that both databases read as exactly this float.

    Without an exponent DuckDB reads a DECIMAL. SQLite rounds twice, so it can misread digits that
    lie almost midway between two floats, and it loses digits on the very smallest numbers.
    """
    if math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    if 0 < abs(value) < 1e-250:
        return f"({double(value * 2.0**500)} * {double(2.0**-500)})"
    text = exact(value)
    gap = abs(value - math.nextafter(value, 0))
    if abs(Decimal(text) - Decimal(value)) > Decimal(0.48 * gap):
        text = f"{value:.17e}"
    return text if "e" in text else f"{text}e0"


def is_text(feature: Feature) -> bool:
    """Whether SQL holds these labels as text. A column has one type, so that includes any mixture."""
    types = set(map(type, feature.labels))
    return not (types <= {int, float} or types == {bool})


def _literal(value: Any, text: bool) -> str:
    if text:
        return quoted(label(value), "'")
    if isinstance(value, float):
        return exact(value) if value.is_integer() and abs(value) <= 2**24 else double(value)
    return str(value).upper()


def _folded(name: str) -> bytes:
    return name.encode().lower()  # SQL ignores the case of ASCII letters only


def _seconds(column: str) -> str:
    """A date as seconds since 1970, worked out from its text: the databases share no date function.

    Years start in March, which puts the leap day last. ROUND(v - 0.499) stands in for FLOOR(v),
    which some builds of SQLite lack.
    """
    text = f"CAST({column} AS TEXT)"

    def part(start: int, length: int, of: str = text) -> str:
        return f"CAST('0' || SUBSTR({of}, {start}, {length}) AS DOUBLE)"

    month = f"CAST({part(6, 2)} AS INTEGER)"
    year = f"({part(1, 4)} - CAST({month} < 3 AS INTEGER))"
    leaps = f"ROUND({year} / 4 - 0.499) - ROUND({year} / 100 - 0.499) + ROUND({year} / 400 - 0.499)"
    days = f"{year} * 365 + {leaps} + ROUND(({month} + 9) % 12 * 30.6e0) + {part(9, 2)} - 719469"
    second = part(18, 9, f"REPLACE(REPLACE(RTRIM({text}, 'Z'), '+00:00', ''), '+00', '')")
    return f"({days}) * 86400 + {part(12, 2)} * 3600 + {part(15, 2)} * 60 + {second}"


class Query(Program):
    either, never = " OR ", "FALSE"

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._names = Counter(_folded(f.name) for f in (*self.features, tree.schema.target))
        for name in (self.features[j].name for j in self.used):
            if self._names[_folded(name)] > 1:
                raise InputError(
                    f"SQL ignores case, so it cannot tell '{name}' from another column. Rename one of them."
                )
        # Unqualified, a quoted name that matches no column would be a string to SQLite, and not an error.
        self._columns = {j: f"t.{quoted(self.features[j].name)}" for j in self.used}
        self._text = {j: is_text(self.features[j]) for j in self.used}
        self._text_classes = is_text(tree.schema.target)

    def select(self, table: str) -> str:
        if not isinstance(table, str):
            raise InputError(f"table must be a name such as 'data'; it is {table!r}.")
        lines = ["SELECT", "  -- NULL is a missing value. Columns of numbers must have a numeric type."]
        if any(self.features[j].kind == "date" for j in self.used):
            lines.append("  -- Dates are DATE, TIMESTAMP or text such as 2024-01-31 09:30:00, in UTC.")
        lines += self._cases() if self.tree.n_leaves > 1 else [f"  {self.result(0)}"]
        columns = ",\n  ".join([" AS prediction", *self._passed_on()])
        return "\n".join(lines) + f"{columns}\nFROM {quoted(table)} AS t\n"

    def _cases(self) -> list[str]:
        lines, inside = ["  CASE"], 0
        for level, tests, leaf in self.outline():
            lines += ["  " * (k + 1) + "END" for k in range(inside, level, -1)]
            result, inside = ("CASE", level + 1) if leaf is None else (self.result(leaf), level)
            opening = f"WHEN {' AND '.join(tests)} THEN" if tests else "ELSE"
            lines.append(f"{'  ' * (level + 2)}{opening} {result}")
        return lines + ["  " * (k + 1) + "END" for k in range(inside, -1, -1)]

    def _passed_on(self) -> list[str]:
        """Every column; or, if one is known to be named prediction, those that the tree reads."""
        if b"prediction" not in self._names:
            return ["t.*"]
        spare = "prediction_input"
        while _folded(spare) in self._names:
            spare += "_"
        return [
            f"{column} AS {spare}" if _folded(self.features[j].name) == b"prediction" else column
            for j, column in self._columns.items()
        ]

    def number(self, value: float) -> str:
        return double(value)

    def class_label(self, label: Any) -> str:
        return _literal(label, self._text_classes)

    def missing(self, j: int, wanted: bool) -> str:
        return f"{self._columns[j]} IS {'' if wanted else 'NOT '}NULL"

    def between(self, j: int, low: float | None, high: float | None) -> str:
        ends = ((">", low), ("<=", high))
        return " AND ".join(self._compare(j, sign, end) for sign, end in ends if end is not None)

    def _compare(self, j: int, sign: str, bound: float) -> str:
        column = self._columns[j]
        if self.features[j].kind == "date":
            # As text, a date that leaves out its time or its fraction still sorts at or before this one.
            text = f"SUBSTR(RTRIM(REPLACE(CAST({column} AS TEXT), 'T', ' '), 'Z'), 1, 26)"
            return f"{text} {sign} '{last_moment(bound).isoformat(' ', 'microseconds')}'"
        if abs(bound) >= 2**53:  # the engine rounds such integers to floats, and SQLite would not
            column = f"CAST({column} AS DOUBLE)"
        return f"{column} {sign} {_literal(bound, False)}"

    def among(self, j: int, labels: list[Any], wanted: bool) -> str:
        values = [_literal(value, self._text[j]) for value in labels]
        if len(values) == 1:
            return f"{self._columns[j]} {'=' if wanted else '<>'} {values[0]}"
        return f"{self._columns[j]} {'' if wanted else 'NOT '}IN ({', '.join(values)})"

    def filled(self, j: int, fill: str) -> str:
        column = self._columns[j]
        return f"COALESCE({_seconds(column) if self.features[j].kind == 'date' else column}, {fill})"
