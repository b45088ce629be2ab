"""Long names in little room: cut so that they still differ, and broken into lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from explorer.engine.conditions import Condition, rule_for
from explorer.engine.table import Schema
from explorer.engine.tree import Tree
from explorer.export.wording import condition_text, edge_text, label, rule_text
from explorer.views.markup import clipped, is_wide, name_cell, shortened, width

_ASIDE = re.compile(r"(?<=\S)\s*[(（【][^()（）【】]*[)）】]$")
TERSE = 12  # the width of six Chinese characters, which say as much as a few words
_MOST_COMPARED = 50  # categories whose names are abridged against each other
_OR_MISSING = " or missing"
_WIDE = "\u2e80-\uffef"
# What a line never parts: a bound, a count, a Chinese character with its punctuation, or a word.
_WORD = re.compile(
    rf"[≤>] \S+ ?|or missing$|[\d,]+ more ?|[（【…]?[{_WIDE}][，、）】,…]* ?|[^\s_{_WIDE}]+[\s_]*|[\s_]+"
)


def _start(name: str, most: int) -> str:
    return name if width(name) <= most else f"{clipped(name, most - 1).rstrip()}…"


def _end(name: str, most: int) -> str:
    return _start(name[::-1], most)[::-1]


def _cuts(name: str, most: int) -> Iterator[str]:
    """Ways to fit a name into the width `most`, the most readable first."""
    bare = _ASIDE.sub("", name)
    yield _start(bare, most)
    yield _end(bare, most)
    yield shortened(name, most)
    for skip in range(2, min(len(name), 40), 2):
        yield f"…{_start(name[skip:], most - 1)}"


@lru_cache(64)
def abridged(names: tuple[str, ...], most: int) -> tuple[str, ...]:
    """Each name cut to the width `most`, in the first way that tells it from the others; or else whole."""
    found = {name: name for name in names if width(name) <= most}
    long, taken = list(dict.fromkeys(name for name in names if name not in found)), set(found)
    for forms in zip_longest(*(_cuts(name, most) for name in long)):
        uses = Counter(forms)
        for name, form in zip(long, forms, strict=True):
            if form and name not in found and uses[form] == 1 and form not in taken:
                found[name] = form
                taken.add(form)
        if all(name in found for name in long):
            break
    return tuple(found.get(name, name) for name in names)


def feature_name(schema: Schema, j: int, most: int) -> str:
    """A feature's name in the width `most`; or in more, where that would make it another's."""
    name = schema.features[j].name
    if width(name) <= most:
        return name
    return shortened(abridged(tuple(feature.name for feature in schema.features), most)[j], 2 * most)


def terse_name(schema: Schema, j: int, latin: int = 30) -> str:
    """A `feature_name` for a tight place, which has room for so many Latin letters."""
    return feature_name(schema, j, TERSE if is_wide(schema.features[j].name) else latin)


def feature_cell(schema: Schema, j: int) -> str:
    return name_cell(schema.features[j].name, terse_name(schema, j))


def short_rule(tree: Tree, node: int, most: int) -> str:
    """The conditions that lead to a node in the width `most`, put tersely if they need it."""
    rule = rule_for(tree, node)
    if width(text := rule_text(rule, 3)) > most:
        text = "; ".join(terse_condition(tree.schema, condition) for condition in rule)
    return shortened(text, most)


def terse_condition(schema: Schema, condition: Condition) -> str:
    name = terse_name(schema, condition.index, 18)
    if len(condition.codes) > 1:
        return f"{name}: {edge_label(condition, 26)}"
    return condition_text(replace(condition, feature=replace(condition.feature, name=name)))


def edge_label(condition: Condition, most: int) -> str:
    """As many of a condition's categories as fit the width `most`; or a few, abridged; or their number."""
    feature, codes = condition.feature, sorted(condition.codes)
    for listed in (5, 3, 2):
        if width(text := edge_text(condition, listed)) <= most or len(codes) < 2:
            return text
    text = f"{len(codes):,} categories"
    if len(codes) <= 3 and 0 < len(feature.labels) <= _MOST_COMPARED:
        names = abridged(tuple(map(label, feature.labels)), TERSE)
        if all(0 < width(names[code]) <= TERSE + 1 for code in codes):
            text = ", ".join(names[code] for code in codes)
    return text + _OR_MISSING * (condition.missing and feature.gaps)


def edge_labels(conditions: Sequence[Condition], most: int) -> list[str]:
    """The `edge_label`s of one split, with long names abridged. Bounds and "or missing" are never cut."""
    texts = [edge_label(condition, most) for condition in conditions]
    names = abridged(tuple(text.removesuffix(_OR_MISSING) for text in texts), most)
    return [
        shortened(name, 2 * most) + _OR_MISSING * text.endswith(_OR_MISSING)
        if condition.feature.labels and len(condition.codes) == 1
        else text
        for condition, name, text in zip(conditions, names, texts, strict=True)
    ]


def wrapped(text: str, most: int) -> list[str]:
    """Lines of the width `most`, broken after a space or underscore, or between Chinese characters."""
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and width((lines[-1] + word).rstrip()) > most:
            lines.append("")
        lines[-1] += word
    return lines
