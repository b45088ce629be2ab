"""Everything that a visitor has chosen, declared once. Links and lessons use these names."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from explorer import InputError, limits
from explorer.engine.edits import Edit
from explorer.engine.methods import METHODS
from explorer.tables import DATASETS
from explorer.tables.reading import Overrides
from explorer.ui.checks import Check, flag, list_of, maybe, one_of, real, record, text, whole

DATA, COLUMNS, TREE, PLACE, VISITOR = range(5)  # changing one kind of choice resets those that rest on it
OWN_DATA = {"upload": "Your file", "drawn": "Draw your own"}
MOST_DRAWN = 600
_POINTS = re.compile(f"([0-9]{{6}}){{0,{MOST_DRAWN}}}")


def _reading(value: Any) -> bool:
    try:
        return isinstance(value, dict) and Overrides.checked(value) is not None
    except InputError:
        return False


def _pinned(value: Any) -> bool:
    return isinstance(value, dict) and all(
        name in SHAPING and FIELDS[name].check(v) for name, v in value.items()
    )


def _pruning(value: Any) -> bool:
    ranges = {"alpha": real(0, 1e300), "confidence": real(1e-4, 0.5), "holdout": real(0.05, 0.9)}
    return any(record(one_of(rule), check)(value) for rule, check in ranges.items())


class Field(NamedTuple):
    kind: int
    check: Check
    default: Any = None  # the dataset may have its own
    plain: bool = False  # spelt as bare text, not as JSON


_edit = record(
    list_of(whole(0), 10_000), maybe(text), maybe(real(-math.inf, math.inf)), list_of(text, 10**6), flag
)
SETTINGS = ("method", "min_gain", "min_leaf", "max_depth", "max_leaves", "cut")
# All that shapes a tree, given its dataset and target.
SHAPING = (*SETTINGS, "edits", "prune", "rows", "noise", "draw", "points", "without", "test", "seed")
FIELDS = {
    "data": Field(DATA, one_of(*DATASETS, *OWN_DATA), "staircase", plain=True),
    "file": Field(COLUMNS, text, plain=True),
    "read": Field(COLUMNS, _reading, {}),
    "rows": Field(COLUMNS, whole(1, 5_000_000)),
    "noise": Field(COLUMNS, real(0, 1e6)),
    "draw": Field(COLUMNS, whole(0)),
    "plane": Field(COLUMNS, flag, False),
    "points": Field(COLUMNS, lambda v: isinstance(v, str) and bool(_POINTS.fullmatch(v)), plain=True),
    "target": Field(COLUMNS, text, plain=True),
    "without": Field(COLUMNS, list_of(text, limits.COLUMNS)),
    "test": Field(COLUMNS, real(0, 0.9)),
    "seed": Field(COLUMNS, whole(0), 0),
    "method": Field(TREE, one_of(*METHODS), plain=True),
    "min_gain": Field(TREE, real(0, 1e300)),
    "min_leaf": Field(TREE, whole(1)),
    "max_depth": Field(TREE, maybe(whole(0))),
    "max_leaves": Field(TREE, maybe(whole(1))),
    "cut": Field(TREE, one_of("observed", "midpoint"), "observed", plain=True),
    "edits": Field(TREE, list_of(_edit, 200), []),
    "prune": Field(TREE, maybe(_pruning)),
    "pinned": Field(TREE, maybe(_pinned)),
    "along": Field(TREE, maybe(list_of(text, 2))),
    "trees": Field(TREE, whole(1, limits.TREES), 50),
    "max_features": Field(TREE, maybe(whole(1))),
    "forest_seed": Field(TREE, whole(0), 0),
    "full": Field(TREE, flag, True),
    "member": Field(TREE, maybe(whole(0))),
    "validation": Field(TREE, real(0.05, 0.9), 0.3),
    "confidence": Field(TREE, real(1e-4, 0.5), 0.25),
    "row": Field(PLACE, maybe(whole(1))),
    "model": Field(VISITOR, one_of("tree", "forest", "opened"), "tree", plain=True),
    "node": Field(PLACE, maybe(whole(0))),
    "trail": Field(PLACE, maybe(list_of(whole(0), 10_000))),  # the node as the children that lead to it
    "focus": Field(PLACE, maybe(record(whole(0), whole(0), maybe(whole(0))))),
    "stage": Field(PLACE, maybe(whole(0))),
    "view": Field(VISITOR, maybe(text), plain=True),
    "axis": Field(VISITOR, one_of("min_gain", "min_leaf", "max_depth", "max_leaves"), "min_gain", plain=True),
    "working": Field(VISITOR, flag, False),
    "guess": Field(VISITOR, flag, False),
    "solid": Field(VISITOR, flag, False),
    "straight": Field(VISITOR, flag, False),
    "lesson": Field(VISITOR, maybe(text), plain=True),
    "step": Field(VISITOR, whole(1), 1),
    "present": Field(VISITOR, flag, False),
}


def parse(name: str, spelt: str) -> Any:
    """One value of a link."""
    try:
        return checked(name, spelt if name not in FIELDS or FIELDS[name].plain else json.loads(spelt))
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(f"“{spelt[:40]}” is not a valid value for {name[:40]}.") from error


def checked(name: str, value: Any) -> Any:
    if name not in FIELDS:
        raise InputError(f"There is no setting named {name}. The settings are: {', '.join(FIELDS)}.")
    if not FIELDS[name].check(value):
        raise InputError(f"{value!r} is not a valid value for {name}.")
    return value


def from_link(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """A link's valid choices, and a sentence on each that is not. Other programs' parameters are ignored."""
    values, problems = {}, []
    for name in query.keys() & FIELDS.keys():
        try:
            values[name] = parse(name, query[name])
        except InputError as error:
            problems.append(f"In this link, {error} The default is used instead.")
    return values, sorted(problems)


def to_link(values: Mapping[str, Any]) -> str:
    spelt = {}
    for name, field in FIELDS.items():
        if name in values and not field.plain:
            spelt[name] = json.dumps(values[name], separators=(",", ":"), ensure_ascii=False)
        elif values.get(name) is not None:
            spelt[name] = values[name]
    return urlencode(spelt, safe="[],:")


def changed(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The choices after some changes, less those that no longer make sense."""
    stale: set[str] = set()
    kinds = {FIELDS[name].kind for name in changes}
    if DATA in kinds:
        stale |= {name for name, field in FIELDS.items() if field.kind < VISITOR} | {"lesson", "step"}
    if "target" in changes:
        stale |= {"without", *(name for name, field in FIELDS.items() if field.kind == TREE)}
    if "node" in changes:
        stale |= {"trail"}
    if "without" in changes:
        stale |= {"max_features"}
    if "method" in changes:
        stale |= {"min_gain", "prune", "edits"}
    if COLUMNS in kinds or changes.keys() & {*SETTINGS, "member", "axis", "validation"}:
        stale |= {"focus", "stage"}
    kept = {name: value for name, value in values.items() if name not in stale} | dict(changes)
    return {name: value for name, value in kept.items() if not _says_nothing(name, value)}


def _says_nothing(name: str, value: Any) -> bool:
    if name in ("data", "max_depth", "cut"):  # a dataset has its own idea of these
        return False
    return value is None or (name not in SETTINGS and value == FIELDS[name].default)


def edits_of(spelt: list[Any]) -> list[Edit]:
    return [
        Edit(tuple(path), feature, at, tuple(left), missing) for path, feature, at, left, missing in spelt
    ]


def spell_edit(edit: Edit) -> list[Any]:
    return [list(edit.path), edit.feature, edit.threshold, list(edit.left), edit.missing_left]
