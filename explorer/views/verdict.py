"""The outcome of a node's search, in a sentence with its numbers. All return HTML."""

from collections.abc import Mapping

from explorer.engine.nodes import Stop
from explorer.export.wording import count, number, prediction_text
from explorer.views.inspection import Inspection
from explorer.views.markup import bold, escaped, shortened
from explorer.views.terms import terms

_SHORT = {
    "min_gain": "tolS ≤",
    "min_leaf": "tolN ≤",
    "max_depth": "a maximum depth of",
    "max_leaves": "maximum leaves of",
}


def verdict(look: Inspection, remedy: Mapping[str, float]) -> str:
    if look.hidden:
        if look.picked:
            return f"Your guess: {bold(look.test(look.scan.index, look.k))}. Change it, or press Reveal."
        return "Where would you split these rows? Make your guess, then press Reveal."
    if look.taken is None:
        predicts = bold(shortened(prediction_text(look.tree, look.node), 60))
        return f"{bold('Leaf', 'rule')}, predicting {predicts}: {_why_leaf(look)} {_what_would(look, remedy)}"
    search, settings, (j, k) = look.search, look.tree.settings, look.taken
    falls = (
        f"the {terms(search.method).score} falls from {number(search.error)} to {number(look.score(j, k))}"
    )
    gain = f"a gain {'ratio ' * search.method.ratio}of {bold(number(look.gain(j, k)))}"
    split = f"{'on' if search.scans[j].multiway else 'where'} {bold(look.test(j, k), 'best')}"
    if look.tree.stop(look.node) == Stop.FORCED:
        greedy = (
            (
                f" The search would take {escaped(look.test(*search.winner))}, "
                f"gaining {number(look.gain(*search.winner))}."
            )
            if search.winner
            else ""
        )
        return f"Split by hand {split}: {falls}, {gain}.{greedy}"
    tie = ""
    if tied := [shortened(search.scans[other].feature.name, 24) for other in search.tied]:
        others = ", ".join(tied[:2]) + (f" and {len(tied) - 2} more" if len(tied) > 2 else "")
        tie = f" It ties with {escaped(others)}; the earlier column wins."
    return f"Split {split}: {falls}, {gain} ≥ tolS {number(settings.min_gain)}.{tie}"


def _why_leaf(look: Inspection) -> str:
    tree, search, settings = look.tree, look.search, look.tree.settings
    rows = count(len(search.rows), "row")
    match tree.stop(look.node):
        case Stop.PURE if tree.method.leaf == "line":
            return f"its line fits the {rows} exactly."
        case Stop.PURE:
            return f"all {rows} have the same target." if len(search.rows) > 1 else "it has a single row."
        case Stop.MAX_DEPTH:
            return f"it is at the maximum depth, {settings.max_depth}."
        case Stop.MIN_LEAF:
            return f"no split of its {rows} leaves tolN = {settings.min_leaf:,} on two sides."
        case Stop.MIN_GAIN if search.winner:
            gain = f"gain {'ratio ' * tree.method.ratio}is {bold(number(look.gain(*search.winner)))}"
            return f"the best split's {gain} &lt; tolS {number(settings.min_gain)}."
        case Stop.NO_GAIN:
            return "no feature gains any information, once numbers have paid for their many cuts."
        case Stop.MAX_LEAVES:
            return (
                "splits that gain more used up the maximum of "
                f"{count(settings.max_leaves or 1, 'leaf', 'leaves')}."
            )
        case Stop.PRUNED:
            return "its subtree was pruned away."
        case Stop.BY_HAND:
            return "you stopped it by hand."
    return f"its {rows} agree on every feature."


def _what_would(look: Inspection, remedy: Mapping[str, float]) -> str:
    if remedy:
        changes = " and ".join(bold(f"{_SHORT[name]} {number(value)}") for name, value in remedy.items())
        return f"It would split with {changes}."
    by_choice = (Stop.PRUNED, Stop.BY_HAND, Stop.MAX_LEAVES)
    return "" if look.tree.stop(look.node) in by_choice else "No setting would split it."


def against_best(look: Inspection, whose: str) -> str:
    """How the candidate that the user singled out compares with the search's."""
    search, scan, k = look.search, look.scan, look.k
    gain = look.gain(scan.index, k)
    start = f"{whose}, {bold(look.test(scan.index, k))}, gains {bold(number(gain))}"
    forbidden = "" if scan.allowed[k] else " It leaves too few rows on one side for tolN."
    if search.winner is None:
        return f"{start}.{forbidden}"
    best = look.gain(*search.winner)
    if search.winner == (scan.index, k) or abs(best - gain) <= search.tie / search.unit:
        return f"{start}: {bold('no split does better', 'best')}.{forbidden}"
    share = f", which is {max(gain, 0) / best:.0%} of" if gain < best and best > 0 else ", against"
    text = f"{start}{share} the {number(best)} of the search's {bold(look.test(*search.winner), 'best')}."
    if scan.numeric and search.winner[0] == scan.index:
        text += f" It is {count(abs(int(scan.left[k]) - int(scan.left[scan.best])), 'row')} away."
    return text + forbidden
