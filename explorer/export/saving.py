"""A tree or a forest as JSON, in the format of docs/model-format.md."""

import json
import math
from dataclasses import replace
from typing import Any

import numpy as np

from explorer import limits
from explorer.engine.conditions import code_groups
from explorer.engine.criteria.linear import CENTRE, FILL, SLOPE
from explorer.engine.features import Feature
from explorer.engine.forest import Forest
from explorer.engine.nodes import Stop
from explorer.engine.table import Schema
from explorer.engine.tree import Tree
from explorer.errors import InputError

FORMAT = "tree-explorer-model"
VERSION = 1
SETTINGS = ("method", "min_gain", "min_leaf", "max_depth", "max_leaves", "cut")
STATUS = {
    "split": Stop.SPLIT,
    "forced": Stop.FORCED,
    "pure": Stop.PURE,
    "max_depth": Stop.MAX_DEPTH,
    "min_leaf": Stop.MIN_LEAF,
    "no_cut": Stop.NO_CUT,
    "no_gain": Stop.NO_GAIN,
    "min_gain": Stop.MIN_GAIN,
    "max_leaves": Stop.MAX_LEAVES,
    "pruned": Stop.PRUNED,
    "by_hand": Stop.BY_HAND,
}


def to_json(model: Tree | Forest) -> str:
    """The model and its settings, without its training rows. `from_json` opens it."""
    if not isinstance(model, Tree | Forest):
        raise InputError(f"Expected a tree or a forest, not {type(model).__name__}. Grow one first.")
    trees, forest = (model.trees if isinstance(model, Forest) else (model,)), None
    check_size(sum(tree.n_nodes for tree in trees), model.schema)
    if isinstance(model, Forest):
        known = model.stored_oob_error is not None or trees[0].training is not None
        error = model.oob_error if known and math.isfinite(model.oob_error) else None
        forest = {"max_features": model.max_features, "seed": model.seed, "oob_error": error}
    head = {
        "format": FORMAT,
        "version": VERSION,
        "settings": {name: getattr(model.settings, name) for name in SETTINGS},
        "target": _column(model.schema.target),
        "features": [_column(feature) for feature in model.schema.features],
        "forest": forest,
    }
    members = ",\n".join(_dump(_tree(replace(tree))) for tree in trees)  # a copy keeps no caches alive
    lines = "".join(f'"{key}":{_dump(value)},\n' for key, value in head.items())
    text = f'{{\n{lines}"trees":[\n{members}\n]}}\n'
    limits.check(len(text), limits.FILE_BYTES, "bytes in the saved model", "Use fewer trees or leaves.")
    return text


def check_size(nodes: int, schema: Schema) -> None:
    """An opened model holds a count for every node and class."""
    most = limits.UNPACKED_BYTES // 8
    limits.check(nodes * len(schema.classes), most, "nodes × classes", "Use fewer trees or leaves.")


def _dump(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError as error:
        raise InputError("The model holds an infinite label or slope. Rename or rescale it.") from error


def _column(feature: Feature) -> dict[str, Any]:
    column: dict[str, Any] = {"name": feature.name, "kind": feature.kind, "gaps": feature.gaps}
    if feature.kind == "category":
        column["labels"] = feature.labels
    if feature.edges is not None:
        column["edges"] = feature.edges
    return column


def _tree(tree: Tree) -> dict[str, Any]:
    records, names = tree.records, {int(stop): name for name, stop in STATUS.items()}
    inner = records["children"] > 0
    splits, ordered = records[inner], records[inner & (records["routes"] < 0)]
    grouped = np.flatnonzero(inner & (records["routes"] >= 0))
    saved: dict[str, Any] = {
        "nodes": {
            "children": records["children"].tolist(),
            "rows": records["rows"].tolist(),
            "value": records["value"].astype(int if tree.schema.classes else float).tolist(),
            "error": records["error"].tolist(),
            "status": [names[stop] for stop in records["stop"].tolist()],
        },
        "splits": {field: splits[field].tolist() for field in ("feature", "gain", "missing")},
        "thresholds": {
            "value": [None if math.isinf(value) else value for value in ordered["threshold"].tolist()],
            "grain": ordered["grain"].tolist(),
        },
        "groups": {
            "codes": [code_groups(tree, node) for node in grouped.tolist()],
            "other": tree.routes[records["routes"][grouped] + 1].tolist(),
        },
    }
    if tree.schema.classes:
        counts = tree.class_counts[tree.leaves]
        leaf, code = np.nonzero(counts)
        rows = counts[leaf, code].astype(int)
        saved["counts"] = {"node": tree.leaves[leaf].tolist(), "class": code.tolist(), "rows": rows.tolist()}
    if tree.method.leaf == "line":
        lines = tree.lines(np.arange(tree.n_nodes))
        saved["lines"] = {
            "slope": lines[:, SLOPE].ravel().tolist(),
            # A centre with no slope is never used, and that of a one-row leaf would be the row itself.
            "centre": np.where(lines[:, SLOPE] != 0, lines[:, CENTRE], 0.0).ravel().tolist(),
            "fill": lines[0, FILL].tolist(),
        }
    return saved
