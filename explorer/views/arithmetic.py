"""A candidate's score worked out as a student would write it, with the node's own numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explorer.engine.conditions import candidate_branches
from explorer.engine.sides import whole
from explorer.export.wording import condition_text, count, number, target_text
from explorer.views.inspection import Inspection
from explorer.views.markup import bold, escaped, shortened

_MOST_BRANCHES = 6


def arithmetic(look: Inspection) -> str:
    """HTML, a line a step."""
    if look.hidden or look.k < 0:
        why = "Hidden until you reveal." if look.hidden else "There is no candidate to work out."
        return f'<p class="muted">{why}</p>'
    names = [
        escaped(shortened(condition_text(c, 3), 48))
        for c in candidate_branches(look.scan, look.k)[:_MOST_BRANCHES]
    ]
    lines = _classes(look, names) if look.tree.schema.classes else _regression(look, names)
    return '<div class="sums">' + "".join(f"<p>{line}</p>" for line in lines) + "</div>"


def _abridged(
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
    tree, scan, found, table = look.tree, look.scan, look.children, look.search.table
    rows = scan.sorted_rows
    child = scan.children(look.k, table.x[scan.index][rows])

    def value(y: float) -> str:
        return _signed(target_text(tree, y))

    lines = []
    for side, kind in enumerate(("left", "right")):
        y, i, centre = table.y[rows[child == side]], f"<sub>{side + 1}</sub>", value(found.value[side])
        lines.append(f'<b class="{kind}">R{i}</b> = {{{names[side]}}}, {count(len(y), "row")}')
        if tree.method.leaf == "line":
            lines.append(f"f{i} = {_line(look, side)}")
            term = f"({{}} − f{i}(x))²"
        elif tree.method.leaf == "median":
            lines.append(f"c{i} = median({_abridged(y, value, 6, ', ')}) = {centre}")
            term = f"|{{}} − {centre}|"
        else:
            lines.append(f"c{i} = ({_abridged(y, value, 6 if len(y) <= 6 else 4)}) / {len(y):,} = {centre}")
            term = f"({{}} − {centre})²"
        terms = _abridged(y, value, 3, term=term)
        lines.append(f'{terms} = <b class="{kind}">{number(found.error[side])}</b>')
    score, gain = number(look.score(scan.index, look.k)), number(look.gain(scan.index, look.k))
    parts = " + ".join(bold(number(e), kind) for e, kind in zip(found.error, ("left", "right"), strict=True))
    return [
        *lines,
        f"m(s) = {parts} = {bold(score)}; gain = {number(look.search.error)} − {score} = {bold(gain)}",
    ]


def _line(look: Inspection, side: int) -> str:
    centre, slope = look.children.detail[side]
    height, feature = target_text(look.tree, look.children.value[side]), look.scan.feature
    if not look.scan.numeric or feature.kind == "date":
        return f"the least-squares fit to these rows, whose mean is {height}"
    others = " + terms in the other features" * (
        len(set(look.tree.schema.numeric) & set(look.search.table.varying)) > 1
    )
    term = f"{number(abs(slope))}·({escaped(shortened(feature.name, 20))} − {_signed(number(centre, 6))})"
    return f"{height} {'−' if slope < 0 else '+'} {term}{others}"


def _classes(look: Inspection, names: list[str]) -> list[str]:
    search, scan, found = look.search, look.scan, look.children
    entropy, rows = search.method.impurity == "entropy", len(search.rows)
    symbol, after = ("H", "H(D|A)") if entropy else ("Gini", "Gini(D, A)")

    def impurity(counts: np.ndarray) -> str:
        counts, n = counts[counts > 0].astype(int), int(counts.sum())
        if entropy:
            return "−" + _abridged(counts, lambda c: f"{c}/{n} log₂ {c}/{n}", 3, " − ")
        return "1 − " + _abridged(counts, lambda c: f"({c}/{n})²", 4, " − ")

    lines = [
        f"{symbol}(D) = {impurity(whole(search, scan.index).detail[0, 0])} = {bold(number(search.error))}"
    ]
    each = found.impurity()
    for side, name in enumerate(names):
        lines.append(
            f"{symbol}(<span class='muted'>{name}</span>) = "
            f"{impurity(found.detail[side])} = {number(each[side])}"
        )
    if len(each) > len(names):
        lines.append(f"… and {count(len(each) - len(names), 'more branch', 'more branches')}")
    score = look.score(scan.index, look.k)
    weighted = _abridged(
        range(len(each)), lambda side: f"{found.rows[side]}/{rows} × {number(each[side])}", 4
    )
    gain = search.error - score
    lines.append(f"{after} = {weighted} = {bold(number(score))}")
    lines.append(
        f"{'g(D, A)' if entropy else 'gain'} = {number(search.error)} "
        f"− {number(score)} = {bold(number(round(gain, 12)))}"
    )
    if search.method.ratio:
        split, paid = number(scan.information(np.array([look.k]))[0]), number(round(gain, 12))
        if scan.penalty:
            paid = f"({paid} − log₂ {scan.allowed.sum():,} cuts / {rows:,})"
        lines.append(f"H<sub>A</sub>(D) = {impurity(found.rows)} = {split}")
        lines.append(f"gain ratio = {paid} / {split} = {bold(number(look.gain(scan.index, look.k)))}")
    return lines
