"""A tree as a Python function that needs nothing but the standard library."""

import keyword
import unicodedata
from typing import Any

from explorer.engine.tree import Tree
from explorer.export.program import Program, last_moment

_HELPERS = {
    "missing": """
def _missing(value):
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA
        return True
""",
    "number": '''
def _number(value):
    """A missing number is NaN, which fails every comparison."""
    return float("nan" if _missing(value) else value)
''',
    "date": '''
def _date(value):
    """A date, a datetime or ISO text as seconds since 1970. With no time zone it is in UTC."""
    if _missing(value):
        return float("nan")
    moment = _time.datetime.fromisoformat(str(value))
    epoch = _time.datetime(1970, 1, 1, tzinfo=_time.timezone.utc if moment.tzinfo else None)
    return (moment - epoch) // _time.timedelta(microseconds=1) / 1e6
''',
    "category": '''
def _text(value):
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _spellings(labels):
    return {**{_text(label): label for label in labels}, **{label: label for label in labels}}


def _category(value, known):
    """The label that a value stands for: the number 7 and the text "7" are one category."""
    if _missing(value):
        return None
    value = value.item() if hasattr(value, "item") else value
    value = value if isinstance(value, (str, int, float)) else str(value)
    return known.get(value, known.get(_text(value), value))
''',
    "fill": """
def _fill(value, usual):
    return usual if _missing(value) else value
""",
}


def to_python(tree: Tree) -> str:
    """Source that defines `predict(row)`. A row is a mapping by column name; missing is None or NaN."""
    return _Script(tree).source()


def _literal(value: Any) -> str:
    return repr(value).replace("inf", "1e999") if isinstance(value, float) else repr(value)


def _variable(name: str, j: int) -> str:
    """The column's own name where Python allows it. Every other name in the source starts with _."""
    plain = name.isidentifier() and not keyword.iskeyword(name) and unicodedata.is_normalized("NFKC", name)
    return name if plain and name != "row" and name[0] != "_" else f"_x{j}"


class _Script(Program):
    either, never = " or ", "False"

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._names = {j: _variable(self.features[j].name, j) for j in self.used}

    def source(self) -> str:
        needed: set[str] = {self.features[j].kind for j in self.used}
        if needed:
            needed |= {"missing", "fill"} if self.tree.method.leaf == "line" else {"missing"}
        parts = ["import datetime as _time"] if "date" in needed else []
        parts += [self._predict(), *(text.strip() for name, text in _HELPERS.items() if name in needed)]
        if "category" in needed:
            parts.append("\n".join(self._labels(j) for j in self.used if self.features[j].kind == "category"))
        return "\n\n\n".join(parts) + "\n"

    def _labels(self, j: int) -> str:
        return f"_LABELS_{j} = _spellings([{', '.join(map(_literal, self.features[j].labels))}])"

    def _predict(self) -> str:
        lines = ['"""Predict for one row, a mapping by column name. A missing value is None or NaN."""']
        for j, name in self._names.items():
            feature = self.features[j]
            labels = f", _LABELS_{j}" if feature.kind == "category" else ""
            lines.append(f"{name} = _{feature.kind}(row[{feature.name!r}]{labels})")
        for level, tests, leaf in self.outline():
            if tests:
                lines.append(f"{'    ' * level}if {' and '.join(tests)}:")
            if leaf is not None:
                lines.append(f"{'    ' * (level + bool(tests))}return {self.result(leaf)}")
        return "\n    ".join(["def predict(row):", *lines])

    def number(self, value: float) -> str:
        return _literal(value)

    def class_label(self, label: Any) -> str:
        return _literal(label)

    def missing(self, j: int, wanted: bool) -> str:
        return f"{'' if wanted else 'not '}_missing({self._names[j]})"

    def between(self, j: int, low: float | None, high: float | None) -> str:
        dates = self.features[j].kind == "date"

        def bound(value: float) -> str:
            return f"_date('{str(last_moment(value)).removesuffix(' 00:00:00')}')" if dates else repr(value)

        name = self._names[j]
        if high is None:
            return f"{name} > {bound(low or 0.0)}"
        return f"{name} <= {bound(high)}" if low is None else f"{bound(low)} < {name} <= {bound(high)}"

    def among(self, j: int, labels: list[Any], wanted: bool) -> str:
        values = ", ".join(map(_literal, labels if wanted else [*labels, None]))
        return f"{self._names[j]} {'' if wanted else 'not '}in {{{values}}}"

    def filled(self, j: int, fill: str) -> str:
        return f"_fill({self._names[j]}, {fill})"
