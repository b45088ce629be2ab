"""A saved model, opened. The compiled router checks no bounds, so every number is checked here."""

import json
import math
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from explorer import limits
from explorer.engine.compiled import Floats, Ints, Records
from explorer.engine.criteria.linear import CENTRE, FILL, SLOPE
from explorer.engine.features import Feature
from explorer.engine.forest import Forest
from explorer.engine.methods import METHODS, Settings
from explorer.engine.nodes import NODE, Stop
from explorer.engine.table import Schema, frozen
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.export.saving import FORMAT, SETTINGS, STATUS, VERSION, check_size

_LARGEST = sys.float_info.max
_SUMMABLE = 1e300
_NULL = type(None)


def from_json(text: str | bytes) -> Tree | Forest:
    """Open what `to_json` wrote. The model predicts and exports, but has no training rows."""
    saved = _parse(text)
    settings = _settings(_get(saved, "settings", dict))
    schema, members = _schema(saved, settings), _get(saved, "trees", list)
    about = _get(saved, "forest", dict, _NULL)
    _need(1 <= len(members) <= (1 if about is None else limits.TREES), "it has the wrong number of trees")
    check_size(sum(len(_get(_get(m, "nodes", dict), "children", list)) for m in members), schema)
    trees = tuple(_tree(member, schema, settings) for member in members)
    if about is None:
        return trees[0]
    offered, seed = _get(about, "max_features", int), _get(about, "seed", int)
    error = _get(about, "oob_error", int, float, _NULL)
    _need(1 <= offered <= len(schema.features) and seed >= 0, "'max_features' or 'seed' is out of range")
    _need(error is None or 0 <= error <= _LARGEST, "'oob_error' is out of range")
    return Forest(trees, offered, seed, math.nan if error is None else float(error))


def _parse(text: str | bytes) -> dict[str, Any]:
    remedy = "Open a .json file that Tree Explorer saved."
    if not isinstance(text, str | bytes | bytearray):
        raise InputError(f"Expected the text or bytes of a saved model, not {type(text).__name__}. {remedy}")
    limits.check(len(text), limits.FILE_BYTES, "bytes in the saved model", "Save a smaller model.")
    try:
        saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The file is damaged, or is not JSON: {error}. {remedy}") from error
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(f"The file is JSON, but not a saved model. {remedy}")
    version = _get(saved, "version", int)
    if version > VERSION:
        raise InputError(
            f"The model has format version {version}, newer than the {VERSION} that this program reads. "
            "Upgrade Tree Explorer."
        )
    _need(version == VERSION, "its version is unknown")
    return saved


def _damaged(fault: str) -> InputError:
    return InputError(f"The saved model is damaged: {fault}. Save it again from Tree Explorer.")


def _need(holds: Any, fault: str) -> None:
    if not holds:
        raise _damaged(fault)


def _get(part: Any, key: str, *types: type) -> Any:
    _need(type(part) is dict and key in part, f"'{key}' is absent")
    _need(type(part[key]) in types, f"'{key}' has the wrong type")
    return part[key]


def _list(part: Any, key: str, size: int | None, *types: type) -> list[Any]:
    values = _get(part, key, list)
    _need(size is None or len(values) == size, f"'{key}' has the wrong length")
    _need(set(map(type, values)) <= set(types), f"'{key}' holds a value of the wrong type")
    return values


def _floats(part: Any, key: str, size: int | None, low: Any = -_LARGEST, high: Any = _LARGEST) -> Floats:
    try:
        values = np.array(_list(part, key, size, int, float), np.float64)
    except OverflowError as error:
        raise _damaged(f"'{key}' holds a value out of range") from error
    _need(((low <= values) & (values <= high)).all(), f"'{key}' holds a value out of range")
    return values


def _ints(part: Any, key: str, size: int | None, low: Any, high: Any) -> Ints:
    values = _floats(part, key, size, low, high)
    _need((values == np.rint(values)).all(), f"'{key}' holds a fraction")
    return values.astype(np.int64)


def _settings(part: dict[str, Any]) -> Settings:
    given = {name: _get(part, name, str, int, float, _NULL) for name in SETTINGS}
    try:
        return Settings(**given)
    except (InputError, OverflowError) as error:
        raise _damaged(str(error).rstrip(".")) from error


def _schema(saved: dict[str, Any], settings: Settings) -> Schema:
    columns, method = _get(saved, "features", list), METHODS[settings.method]
    _need(1 <= len(columns) <= limits.COLUMNS, "it has no features, or too many")
    schema = Schema(tuple(map(_feature, columns)), _feature(_get(saved, "target", dict)))
    names = {column.name for column in (*schema.features, schema.target)}
    _need(len(names) == len(columns) + 1, "two columns share a name")
    if method.classifies:
        _need(1 <= len(schema.classes) <= limits.CLASSES, "the target has no classes, or too many")
    else:
        _need(schema.target.kind == "number" and not schema.target.grouped, "the target is not a number")
    _need(method.grouped or all(f.edges is None for f in schema.features), "its method takes no bins")
    _need(method.leaf != "line" or len(schema.numeric) <= limits.MODEL_FEATURES, "it has too many slopes")
    return schema


def _feature(part: Any) -> Feature:
    feature = Feature(_get(part, "name", str), _get(part, "kind", str), gaps=_get(part, "gaps", bool))
    _need(feature.kind in ("number", "date", "category"), "a column is of an unknown kind")
    if feature.kind == "category":
        labels = _list(part, "labels", None, str, int, float, bool)
        _need(all(type(v) is str or abs(v) <= _LARGEST for v in labels), "a label is out of range")
        _need(len(set(labels)) == len(labels), "a column has a label twice")
        feature = replace(feature, labels=tuple(labels))
    elif "edges" in part:
        edges = _floats(part, "edges", None)
        _need((edges[:-1] < edges[1:]).all(), "'edges' do not rise")
        feature = replace(feature, edges=tuple(edges.tolist()))
    try:
        "".join(map(str, (feature.name, *feature.labels))).encode()
    except UnicodeError as error:
        raise _damaged("a name or a label is not valid text") from error
    return feature


def _tree(saved: Any, schema: Schema, settings: Settings) -> Tree:
    records = _nodes(_get(saved, "nodes", dict), len(schema.classes))
    inner, part = np.flatnonzero(records["children"]), _get(saved, "splits", dict)
    children = records["children"][inner]
    records["feature"][inner] = _ints(part, "feature", len(inner), 0, len(schema.features) - 1)
    records["gain"][inner] = _floats(part, "gain", len(inner))
    records["missing"][inner] = _ints(part, "missing", len(inner), 0, children - 1)
    grouped = np.array([feature.grouped for feature in schema.features])[records["feature"][inner]]
    multiway = grouped & METHODS[settings.method].multiway
    fitting = np.where(multiway, children > 1, children == 2)
    _need(fitting.all(), "a split has the wrong number of children")
    _thresholds(_get(saved, "thresholds", dict), records, inner[~grouped])
    routes = _routes(_get(saved, "groups", dict), records, inner[grouped], schema)
    tree = Tree(schema, settings, records, routes)
    below = np.bincount(tree.shape.parent[1:], records["rows"][1:], len(records))
    _need((below[inner] == records["rows"][inner]).all(), "a node's rows are not the sum of its children's")
    if schema.classes:
        return replace(tree, stored=frozen(_counts(_get(saved, "counts", dict), tree)))
    if tree.method.leaf == "line":
        return replace(tree, stored=frozen(_lines(_get(saved, "lines", dict), tree)))
    return tree


def _nodes(part: dict[str, Any], classes: int) -> Records:
    """Nodes name no others, so there can be no cycle: their counts of children must add up to one tree."""
    size = len(_get(part, "children", list))
    children = _ints(part, "children", size, 0, size)
    awaited = 1 + (children - 1).cumsum()
    _need(size and awaited[-1] == 0 and (awaited[:-1] > 0).all(), "its nodes do not form a tree")
    records = np.zeros(size, NODE)
    for field, blank in (("feature", -1), ("routes", -1), ("threshold", np.nan), ("gain", np.nan)):
        records[field] = blank
    records["children"], records["rows"] = children, _ints(part, "rows", size, 1, 2**31 - 1)
    records["error"] = _floats(part, "error", size, 0, _SUMMABLE)
    records["value"] = _ints(part, "value", size, 0, classes - 1) if classes else _floats(part, "value", size)
    status = _list(part, "status", size, str)
    _need(set(status) <= set(STATUS), "a node has an unknown status")
    records["stop"] = list(map({name: int(stop) for name, stop in STATUS.items()}.get, status))
    splits = np.isin(records["stop"], [Stop.SPLIT, Stop.FORCED])
    _need((splits == (children > 0)).all(), "a node's status does not fit its children")
    return records


def _thresholds(part: dict[str, Any], records: Records, nodes: Ints) -> None:
    values = _list(part, "value", len(nodes), int, float, _NULL)
    null = np.array([value is None for value in values], bool)
    records["threshold"][nodes[null]] = np.inf
    numbers = {"value": [value for value in values if value is not None]}
    records["threshold"][nodes[~null]] = _floats(numbers, "value", None)
    records["grain"][nodes] = _ints(part, "grain", len(nodes), -1074, 1023)
    _need((records["missing"][nodes[null]] == 1).all(), "a split on missing values sends them the wrong way")


def _routes(part: dict[str, Any], records: Records, nodes: Ints, schema: Schema) -> Ints:
    """The splits on categories, as `nodes.branch` reads them."""
    others = _ints(part, "other", len(nodes), 0, records["children"][nodes] - 1).tolist()
    splits = records[["feature", "children", "missing"]][nodes].tolist()
    routes: list[int] = []
    for node, groups, other, (j, children, missing) in zip(
        nodes, _list(part, "codes", len(nodes), list), others, splits, strict=True
    ):
        _need(len(groups) == children and all(type(g) is list for g in groups), "a child has no 'codes'")
        _need(all(g or child == missing for child, g in enumerate(groups)), "a child takes no value")
        codes, known = [code for group in groups for code in group], schema.features[j].n_codes
        _need(all(type(code) is int and 0 <= code < known for code in codes), "a category is unknown")
        _need(len(set(codes)) == len(codes), "a category takes two children")
        records["routes"][node] = len(routes)
        routes += [len(codes), other, *sorted(c << 32 | child for child, g in enumerate(groups) for c in g)]
    return np.array(routes, np.int64)


def _counts(part: dict[str, Any], tree: Tree) -> Floats:
    nodes = _ints(part, "node", None, 0, tree.n_nodes - 1)
    counts = np.zeros((tree.n_nodes, len(tree.schema.classes)))
    codes = _ints(part, "class", len(nodes), 0, counts.shape[1] - 1)
    counts[nodes, codes] = _ints(part, "rows", len(nodes), 1, 2**31 - 1)
    counts = tree.totals(counts)
    rows = counts.sum(axis=1)
    _need((rows == tree.records["rows"]).all(), "a leaf's class counts do not add up to its rows")
    _need((counts.argmax(axis=1) == tree.records["value"]).all(), "a node's class is not its majority")
    return counts


def _lines(part: dict[str, Any], tree: Tree) -> Floats:
    shape = tree.n_nodes, len(tree.schema.numeric)
    slopes, centres = (_floats(part, key, math.prod(shape)).reshape(shape) for key in ("slope", "centre"))
    lines = np.empty((shape[0], 3, shape[1]))
    lines[:, SLOPE], lines[:, CENTRE], lines[:, FILL] = slopes, centres, _floats(part, "fill", shape[1])
    return lines
