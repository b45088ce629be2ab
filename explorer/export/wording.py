"""Numbers, conditions and predictions as plain text for people to read."""

import math
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from explorer.engine.conditions import Bound, Condition
from explorer.engine.criteria.linear import CENTRE, SLOPE
from explorer.engine.features import Feature
from explorer.engine.tree import Tree


def number(value: float, digits: int = 4) -> str:
    """A number to a few significant digits, with all those before the point kept up to a million."""
    if not math.isfinite(value):
        return "–"
    if digits <= 4 and 1e6 <= abs(value) < 999e6:
        return f"{value / 1e6:.{digits}g}M"
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def among(value: float, spread: float, digits: int = 4) -> str:
    """A number with digits enough to tell it from others about `spread` away, however far from zero."""
    if value and 0 < spread < abs(value) / 100:
        digits = min(15, digits - 2 + int(math.log10(min(abs(value) / spread, 1e20))))
    return number(value, digits)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def date(seconds: float) -> str:
    moment = datetime(1970, 1, 1) + timedelta(seconds=min(max(seconds, -62135596800), 253402300799))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def label(value: Any) -> str:
    return exact(value) if isinstance(value, float) else str(value)


def value_text(feature: Feature, value: float) -> str:
    """An encoded value as the user knows it: a number, a date, a category or a bin."""
    if math.isnan(value):
        return "missing"
    if feature.edges is not None:
        edges, code = [_ordered(feature, edge) for edge in feature.edges], int(value)
        if code in (0, len(edges)):
            return (f"> {edges[-1]}" if code else f"≤ {edges[0]}") if edges else "any"
        return f"({edges[code - 1]}, {edges[code]}]"
    if feature.grouped:
        return label(feature.labels[int(value)]) if value >= 0 else "unseen"
    if feature.kind == "number" and len(exact(value)) > 14:
        return number(value, 6)
    return _ordered(feature, value)


def _ordered(feature: Feature, value: float) -> str:
    return date(value) if feature.kind == "date" else exact(value)


def bound_text(feature: Feature, bound: Bound) -> str:
    return date(bound.value) if feature.kind == "date" else exact(bound.short)


def edge_text(condition: Condition, most: int | None = None) -> str:
    """A condition without the feature's name, as on an edge: "≤ 0.5", "red, blue", "> 3 or missing".

    Missing values are mentioned when training had some. Past `most` categories the rest are counted.
    """
    feature, above, up_to = condition.feature, condition.above, condition.up_to
    if feature.grouped:
        codes = sorted(condition.codes)
        text = ", ".join(value_text(feature, code) or "(empty)" for code in codes[:most])
        text += f" and {len(codes) - most:,} more" if most and len(codes) > most else ""
    elif above and up_to:
        text = f"({bound_text(feature, above)}, {bound_text(feature, up_to)}]"
    elif bound := above or up_to:
        text = f"{'>' if above else '≤'} {bound_text(feature, bound)}"
    else:
        text = "not missing"
    return _or_missing(condition, text)


def _or_missing(condition: Condition, text: str) -> str:
    if not condition.present or not text:
        return "missing"
    return f"{text} or missing" if condition.missing and condition.feature.gaps else text


def condition_text(condition: Condition, most: int | None = None) -> str:
    """A condition in full: "5 < x ≤ 9", "colour is red or missing"."""
    feature, above, up_to = condition.feature, condition.above, condition.up_to
    if above and up_to and condition.present:
        text = f"{bound_text(feature, above)} < {feature.name} ≤ {bound_text(feature, up_to)}"
        return _or_missing(condition, text)
    text = edge_text(condition, most)
    if len(condition.codes) > 1:
        return f"{feature.name} is one of {text}"
    if condition.present and (above or up_to or (feature.edges and text[0] in "≤>")):
        return f"{feature.name} {text}"
    return f"{feature.name} {'in' if feature.edges and condition.codes else 'is'} {text}"


def clause_text(condition: Condition, most: int | None = None) -> str:
    """A condition to stand beside others: bracketed if it has alternatives of its own."""
    text = condition_text(condition, most)
    return f"({text})" if condition.missing and condition.present and condition.feature.gaps else text


def rule_text(rule: list[Condition], most: int | None = None) -> str:
    """Conditions joined by "and"."""
    if len(rule) == 1:
        return condition_text(rule[0], most)
    return " and ".join(clause_text(condition, most) for condition in rule) or "every row"


def target_text(tree: Tree, value: float) -> str:
    """A prediction: a class's label, or a number with digits to suit the target's spread."""
    if tree.schema.classes:
        return value_text(tree.schema.target, value)
    loss = tree.records["error"].item(0) / tree.records["rows"].item(0)
    return among(float(value), loss if tree.method.leaf == "median" else math.sqrt(loss))


def equation_terms(tree: Tree, node: int, line: Any) -> list[str]:
    """A linear leaf, given its row of `tree.lines`, as its intercept and then a term a feature."""
    intercept, terms = float(tree.records["value"][node]), []
    for k in np.flatnonzero(line[SLOPE]):
        feature, slope, centre = tree.schema.features[tree.schema.numeric[k]], line[SLOPE, k], line[CENTRE, k]
        name = feature.name
        if feature.kind == "date":  # counted in days from the leaf's own middle
            day = centre // 86400 * 86400
            intercept += slope * (day - centre)
            name, slope = f"days({name} − {date(day)})", slope * 86400
        elif abs(slope * centre) > 1e3 * (abs(intercept) + math.sqrt(tree.records["error"][0])):
            near = float(round(centre))  # four digits of slope × a huge x would say nothing
            intercept, name = intercept + slope * (near - centre), f"({name} − {exact(near)})"
        else:
            intercept -= slope * centre
        terms.append(f"{'−' if slope < 0 else '+'} {number(abs(slope))}·{name}")
    return [target_text(tree, intercept), *terms]


def prediction_text(tree: Tree, node: int) -> str:
    """What a node predicts: a number, a class or an equation."""
    if tree.method.leaf == "line":
        return " ".join(equation_terms(tree, node, tree.lines(np.array([node]))[0]))
    return target_text(tree, tree.records["value"][node])


def count(n: float, noun: str, plural: str = "") -> str:
    return f"{int(n):,} {noun if n == 1 else plural or noun + 's'}"
