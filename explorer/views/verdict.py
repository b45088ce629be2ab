"""The outcome of a node's search, in a sentence with its numbers. All return HTML."""

from collections.abc import Mapping

from explorer.engine.nodes import Stop
from explorer.engine.weighing import standing
from explorer.export.wording import count, number, prediction_text
from explorer.views.inspection import Inspection
from explorer.views.labels import feature_name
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
    return _why_split(look, *look.taken)


def _why_split(look: Inspection, j: int, k: int) -> str:
    search = look.search
    split = f"{'on' if search.scans[j].multiway else 'where'} {bold(look.test(j, k), 'best')}"
    falls = f"falls from {number(search.error)} to {number(look.score(j, k))}"
    gain = f"a gain {'ratio ' * search.method.ratio}of {bold(number(look.gain(j, k)))}"
    text = f"{split}: the {terms(search.method).score} {falls}, {gain}"
    if look.tree.stop(look.node) != Stop.FORCED:
        return f"Split {text} ≥ tolS {number(look.tree.settings.min_gain)}.{_ties(look)}"
    if search.winner is None:
        return f"Split by hand {text}."
    greedy, gained = escaped(look.test(*search.winner)), number(look.gain(*search.winner))
    return f"Split by hand {text}. The search would take {greedy}, gaining {gained}."


def _ties(look: Inspection) -> str:
    if not (tied := look.search.tied):
        return ""
    names = ", ".join(feature_name(look.tree.schema, j, 24) for j in tied[:2])
    more = f" and {len(tied) - 2} more" if len(tied) > 2 else ""
    return f" It ties with {escaped(names)}{more}; the earlier column wins."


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
            leaves = count(settings.max_leaves or 1, "leaf", "leaves")
            return f"splits that gain more used up the maximum of {leaves}."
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
    stands = standing(search, scan.index, k)
    if stands.as_good:
        return f"{start}: {bold('no split does better', 'best')}.{forbidden}"
    share = ", against" if stands.share is None else f", which is {stands.share:.0%} of"
    best = f"{number(look.gain(*search.winner))} of the search's {bold(look.test(*search.winner), 'best')}"
    away = "" if stands.rows_away is None else f" It is {count(stands.rows_away, 'row')} away."
    return f"{start}{share} the {best}.{away}{forbidden}"
