"""What a row must satisfy to reach a node: the one description behind drawings, rules, SQL and Python."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.candidates import FeatureScan
from explorer.engine.features import Feature
from explorer.engine.rounding import short_threshold
from explorer.engine.tree import Tree


@dataclass(frozen=True)
class Bound:
    value: float
    grain: int  # the training values on either side lie at least 2 ** grain apart
    midway: bool  # whether it lies in the middle of that gap, and not at its lower end

    @cached_property
    def short(self) -> float:
        """The threshold for people to read: few digits, but enough to part the same training rows."""
        return short_threshold(self.value, self.grain, self.midway)


@dataclass(frozen=True)
class Condition:
    """The values of one feature that pass.

    A missing value passes if `missing`. No other does unless `present`. Then a number passes if
    `above` < x <= `up_to`, where None is no bound. A category or bin passes if its code is in `codes`;
    or, where `refused` is not None, if it is not in `refused`, which lets in unseen categories.
    """

    index: int
    feature: Feature
    missing: bool
    present: bool = True
    above: Bound | None = None
    up_to: Bound | None = None
    codes: frozenset[int] = frozenset()
    refused: frozenset[int] | None = None

    def admits(self, code: int) -> bool:
        return code in self.codes if self.refused is None else code not in self.refused

    def __and__(self, other: "Condition") -> "Condition":
        """Both at once, as in 5 < x <= 9 from x > 2, x > 5 and x <= 9."""
        above, up_to = self.above, self.up_to
        if above is None or (other.above and other.above.value > above.value):
            above = other.above
        if up_to is None or (other.up_to and other.up_to.value < up_to.value):
            up_to = other.up_to
        missing, present = self.missing and other.missing, self.present and other.present
        if not self.feature.grouped:
            return Condition(self.index, self.feature, missing, present, above, up_to)
        codes = frozenset(c for c in self.codes | other.codes if self.admits(c) and other.admits(c))
        refused = None if self.refused is None or other.refused is None else self.refused | other.refused
        return Condition(self.index, self.feature, missing, present, codes=codes, refused=refused)


def branches(tree: Tree, node: int) -> list[Condition]:
    """The condition for each child of a node. Every value passes exactly one."""
    record = tree.records[node]
    if not record["children"]:
        return []
    j, missing, at = int(record["feature"]), int(record["missing"]), int(record["routes"])
    feature = tree.schema.features[j]
    if at < 0:
        midway = tree.settings.cut == "midpoint" and not tree.method.ratio
        bound = Bound(float(record["threshold"]), int(record["grain"]), midway)
        return _either_side(j, feature, bound, missing)
    return _by_group(j, feature, code_groups(tree, node), missing, int(tree.routes[at + 1]))


def code_groups(tree: Tree, node: int) -> list[list[int]]:
    """For a split on categories or bins, the codes that training sent to each child."""
    at = int(tree.records["routes"][node])
    groups: list[list[int]] = [[] for _ in range(tree.records["children"][node])]
    for route in tree.routes[at + 2 : at + 2 + tree.routes[at]].tolist():
        groups[route & 0xFFFFFFFF].append(route >> 32)
    return groups


def candidate_branches(scan: FeatureScan, k: int) -> list[Condition]:
    """As `branches`, for the node's own rows under a candidate that may not have been taken."""
    missing = -1
    if scan.scan.gaps:
        missing = scan.scan.groups if scan.multiway else int(not scan.missing_left(k))
    if scan.numeric:
        midway = scan.rules.midpoint and not scan.rules.ratio
        bound = Bound(float(scan.thresholds(np.array([k]))[0]), scan.grain(k), midway)
        return _either_side(scan.index, scan.feature, bound, missing)
    if scan.multiway:
        groups = [[code] for code in scan.codes.tolist()] + [[]] * bool(scan.scan.gaps)
    else:
        groups = [scan.members(k).tolist(), np.setdiff1d(scan.codes, scan.members(k)).tolist()]
    return _by_group(scan.index, scan.feature, groups, missing, -1)


def _either_side(j: int, feature: Feature, bound: Bound, missing: int) -> list[Condition]:
    if math.isinf(bound.value):
        return [Condition(j, feature, missing=False), Condition(j, feature, missing=True, present=False)]
    return [
        Condition(j, feature, missing == 0, up_to=bound),
        Condition(j, feature, missing == 1, above=bound),
    ]


def _by_group(
    j: int, feature: Feature, groups: list[list[int]], missing: int, largest: int
) -> list[Condition]:
    seen = frozenset(code for group in groups for code in group)
    return [
        Condition(
            j,
            feature,
            missing=child == missing,
            present=bool(group) or child == largest,
            codes=frozenset(group),
            refused=seen.difference(group) if child == largest else None,
        )
        for child, group in enumerate(groups)
    ]


def condition_into(tree: Tree, node: int) -> Condition:
    """The condition on the edge from a node's parent."""
    parent = int(tree.shape.parent[node])
    return branches(tree, parent)[tree.children(parent).index(node)]


def narrowed(rule: dict[int, Condition], condition: Condition) -> dict[int, Condition]:
    """A rule, as a condition by feature, with one condition more."""
    j = condition.index
    return rule | {j: rule[j] & condition if j in rule else condition}


def rule_for(tree: Tree, node: int) -> list[Condition]:
    """All that a row must satisfy to reach a node, merged into one condition a feature."""
    rule: dict[int, Condition] = {}
    for step in tree.path(node)[1:]:
        rule = narrowed(rule, condition_into(tree, step))
    return list(rule.values())


def leaf_rules(tree: Tree) -> Iterator[tuple[int, list[Condition]]]:
    """Each leaf and its `rule_for`, from left to right. A condition common to rules is one object."""
    waiting: list[dict[int, Condition]] = [{}]
    for node, children in enumerate(tree.records["children"].tolist()):  # nodes are numbered depth first
        rule = waiting.pop()
        if children:
            waiting += [narrowed(rule, condition) for condition in reversed(branches(tree, node))]
        else:
            yield node, list(rule.values())
