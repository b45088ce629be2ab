"""A candidate's score worked out as a student would write it, with the node's own numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explorer.engine.conditions import candidate_branches
from explorer.engine.sides import child_targets, whole
from explorer.export.wording import condition_text, count, number, target_text
from explorer.views.inspection import Inspection
from explorer.views.markup import bold, escaped, paragraphs, shortened

_MOST_BRANCHES = 6
_SIDES = "left", "right"


def arithmetic(look: Inspection) -> str:
    """HTML, a line a step."""
    if look.hidden or look.k < 0:
        why = "Hidden until you reveal." if look.hidden else "There is no candidate to work out."
        return f'<p class="muted">{why}</p>'
    conditions = candidate_branches(look.scan, look.k)[:_MOST_BRANCHES]
    names = [escaped(shortened(condition_text(condition, 3), 48)) for condition in conditions]
    lines = _classes(look, names) if look.tree.schema.classes else _regression(look, names)
    return paragraphs(lines, "sums")


def _elided(
    items: Sequence[Any] | np.ndarray,
    text: Callable[[Any], str],
    most: int,
    joint: str = " + ",
    term: str = "{}",
) -> str:
    """A long sum as its first terms, an ellipsis and its last."""
    shown = items if len(items) <= most else [*items[: most - 2], None, items[-1]]
    return joint.join("…" if item is None else term.format(text(item)) for item in shown)


def _signed(text: str) -> str:
    return f"(−{text[1:]})" if text.startswith("-") else text


def _regression(look: Inspection, names: list[str]) -> list[str]:
    tree, scan, found = look.tree, look.scan, look.children

    def value(y: float) -> str:
        return _signed(target_text(tree, y))

    lines = []
    for side, y in enumerate(child_targets(scan, look.k)):
        kind, i, centre = _SIDES[side], f"<sub>{side + 1}</sub>", value(found.value[side])
        lines.append(f'<b class="{kind}">R{i}</b> = {{{names[side]}}}, {count(len(y), "row")}')
        if tree.method.leaf == "line":
            lines.append(f"f{i} = {_line(look, side)}")
            term = f"({{}} − f{i}(x))²"
        elif tree.method.leaf == "median":
            lines.append(f"c{i} = median({_elided(y, value, 6, ', ')}) = {centre}")
            term = f"|{{}} − {centre}|"
        else:
            lines.append(f"c{i} = ({_elided(y, value, 6 if len(y) <= 6 else 4)}) / {len(y):,} = {centre}")
            term = f"({{}} − {centre})²"
        terms = _elided(y, value, 3, term=term)
        lines.append(f'{terms} = <b class="{kind}">{number(found.error[side])}</b>')
    score, gain = number(look.score(scan.index, look.k)), number(look.gain(scan.index, look.k))
    parts = " + ".join(bold(number(e), kind) for e, kind in zip(found.error, _SIDES, strict=True))
    before = number(look.search.error)
    return [*lines, f"m(s) = {parts} = {bold(score)}; gain = {before} − {score} = {bold(gain)}"]


def _line(look: Inspection, side: int) -> str:
    centre, slope = look.children.detail[side]
    height, feature = target_text(look.tree, look.children.value[side]), look.scan.feature
    if not look.scan.numeric or feature.kind == "date":
        return f"the least-squares fit to these rows, whose mean is {height}"
    fitted = set(look.tree.schema.numeric) & set(look.search.table.varying)
    others = " + terms in the other features" * (len(fitted) > 1)
    term = f"{number(abs(slope))}·({escaped(shortened(feature.name, 20))} − {_signed(number(centre, 6))})"
    return f"{height} {'−' if slope < 0 else '+'} {term}{others}"


def _classes(look: Inspection, names: list[str]) -> list[str]:
    search, scan, found = look.search, look.scan, look.children
    entropy, rows = search.method.impurity == "entropy", len(search.rows)
    symbol, after = ("H", "H(D|A)") if entropy else ("Gini", "Gini(D, A)")

    def impurity(counts: np.ndarray) -> str:
        counts, n = counts[counts > 0].astype(int), int(counts.sum())
        if entropy:
            return "−" + _elided(counts, lambda c: f"{c}/{n} log₂ {c}/{n}", 3, " − ")
        return "1 − " + _elided(counts, lambda c: f"({c}/{n})²", 4, " − ")

    before, each = number(search.error), found.impurity()
    lines = [f"{symbol}(D) = {impurity(whole(search, scan.index).detail[0, 0])} = {bold(before)}"]
    for name, counts, value in zip(names, found.detail, each, strict=False):
        lines.append(f"{symbol}(<span class='muted'>{name}</span>) = {impurity(counts)} = {number(value)}")
    if len(each) > len(names):
        lines.append(f"… and {count(len(each) - len(names), 'more branch', 'more branches')}")
    score = look.score(scan.index, look.k)
    weighted = _elided(range(len(each)), lambda side: f"{found.rows[side]}/{rows} × {number(each[side])}", 4)
    gain = number(round(search.error - score, 12))
    lines.append(f"{after} = {weighted} = {bold(number(score))}")
    lines.append(f"{'g(D, A)' if entropy else 'gain'} = {before} − {number(score)} = {bold(gain)}")
    if search.method.ratio:
        split, paid = number(scan.information(np.array([look.k]))[0]), gain
        if scan.penalty:
            paid = f"({paid} − log₂ {scan.allowed.sum():,} cuts / {rows:,})"
        lines.append(f"H<sub>A</sub>(D) = {impurity(found.rows)} = {split}")
        lines.append(f"gain ratio = {paid} / {split} = {bold(number(look.gain(scan.index, look.k)))}")
    return lines
